package dev.landfall.run;

import dev.landfall.config.TableSpec;
import dev.landfall.plan.Request;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** One run of some tables. The body of the {@code run} route. */
public final class Run {
    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    final Mode mode;
    final Request request;
    final boolean waits;
    final Watcher watcher;
    private final Instant began = Instant.now().truncatedTo(ChronoUnit.MICROS);
    private final String id =
            ID_TIME.format(began) + "-" + UUID.randomUUID().toString().substring(0, 8);
    private final List<TableRun> tables;

    /** Whether a service runs it, for which being stopped is no failure. */
    final boolean scheduled;

    public static Run scheduled(TableSpec table, Watcher watcher) {
        return new Run(List.of(table), Mode.LAND, Request.PLAIN, false, watcher, true);
    }

    /** With {@code waits}, a table is done only when Fabric has taken its files. */
    public Run(List<TableSpec> tables, Mode mode, Request request, boolean waits, Watcher watcher) {
        this(tables, mode, request, waits, watcher, false);
    }

    private Run(List<TableSpec> tables, Mode mode, Request request, boolean waits, Watcher watcher, boolean scheduled) {
        this.scheduled = scheduled;
        this.waits = waits;
        this.mode = mode;
        this.request = request;
        this.watcher = watcher;
        this.tables = tables.stream().map(table -> new TableRun(this, table)).toList();
    }

    public String id() {
        return id;
    }

    public Instant began() {
        return began;
    }

    public List<TableRun> tables() {
        return tables;
    }
}
