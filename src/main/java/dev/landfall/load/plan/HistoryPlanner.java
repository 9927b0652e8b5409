package dev.landfall.load.plan;

import dev.landfall.data.Column;
import dev.landfall.data.Feed;
import dev.landfall.data.Origin;
import dev.landfall.target.Versioning;
import dev.landfall.util.Names;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Works out how a pass versions the rows of a table with {@code writeMode: history}. */
public final class HistoryPlanner {
    private HistoryPlanner() {}

    /** Without {@code typed} columns, all are tracked but those that say how a row landed. */
    public static Versioning plan(List<String> typed, SchemaMapping mapping, Origin origin, Instant runStart) {
        List<String> landed = mapping.landed().names();
        List<String> audit = Stream.concat(AuditColumns.COLUMNS.stream().map(Column::name), Stream.of(Feed.SOURCE_FILE))
                .toList();
        List<String> tracked = typed.isEmpty()
                ? landed.stream().filter(name -> !audit.contains(name)).toList()
                : typed.stream()
                        .map(name -> Names.column(name, landed, "historyColumns"))
                        .distinct()
                        .toList();
        Origin.Tracking watermark = origin.watermark();
        return new Versioning(tracked, watermark == null ? null : watermark.kind(), runStart);
    }
}
