package dev.landfall.sql;

/** A user's SQL, written in a route or kept in a file. */
public sealed interface SqlText permits Script, ScriptFile {
    String name();

    /** As it is now. */
    Script read();
}
