package dev.landfall.source;

import java.util.List;

/** The live side of a connection, shared by its tables. Thread-safe. */
public interface Connector extends AutoCloseable {
    /** In place of a connection's name, for a route that has none. */
    String NO_CONNECTION = "(none)";

    /** How many of those routes run at once. */
    int WITHOUT_CONNECTION_AT_ONCE = 4;

    Connector NONE = new Connector() {
        @Override
        public String ping() {
            return "nothing";
        }

        @Override
        public List<DiscoveredTable> discover(List<Source> routed) {
            return List.of();
        }
    };

    /** Connects, and says what answered. */
    String ping();

    /** Proposes a route for everything that can be read, except what {@code routed} already covers. */
    List<DiscoveredTable> discover(List<Source> routed);

    /** Only for the tables that the filter matches. */
    default List<DiscoveredTable> discover(List<Source> routed, TableFilter filter) {
        return discover(routed).stream()
                .filter(table -> filter.matches(table.schema(), table.table()))
                .toList();
    }

    @Override
    default void close() {}
}
