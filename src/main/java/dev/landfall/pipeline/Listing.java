package dev.landfall.pipeline;

import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.sql.Row;
import java.util.List;
import java.util.Map;

/** A route whose tables or steps are known only once a database has been asked. */
public sealed interface Listing extends Spec permits ControlSpec, TablePatterns {
    /** What a reading has found: a control table's rows, or the tables that each pattern matches and those that have vanished. */
    record Entries(List<Row> rows, Map<String, List<DiscoveredTable>> tables, List<SourceName> vanished) {}

    /** {@code known} has everything that is listed before it, and knows which listings have been read. */
    List<Spec> expand(Entries entries, Pipeline known);

    /** Steps may follow any table, so every listing is read for them, and they are expanded last. */
    default boolean listsSteps() {
        return false;
    }
}
