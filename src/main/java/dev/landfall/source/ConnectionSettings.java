package dev.landfall.source;

/** One entry of {@code landfall.connections}. */
public interface ConnectionSettings {
    String name();

    /** Its kind, for people: "a database". */
    String what();

    /** The most requests or sessions open at once, and so the most tables read at once. */
    int maxConcurrent();

    int retries();

    /** Contacts nothing yet. */
    Connector newConnector();
}
