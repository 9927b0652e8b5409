package dev.landfall.config;

import dev.landfall.source.RouteOption;
import dev.landfall.source.file.DropSource;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.odata.EntitySource;
import java.util.List;
import java.util.Optional;

/** What can follow {@code kamelet:} at the start of a route. Each has a file of its name in {@code routes/}. */
public record RouteKind(String name, List<RouteOption> options, boolean lands, Reader reader) {
    /** Only this package reads routes. */
    interface Reader {
        List<? extends Spec> read(SharedOptions shared, Options options);
    }

    public static final List<RouteKind> ALL = List.of(
            new RouteKind(
                    JdbcSource.KIND,
                    JdbcTableOptions.OPTIONS,
                    true,
                    (shared, options) -> new JdbcTableOptions(shared).read(options)),
            new RouteKind(
                    EntitySource.KIND,
                    EntityOptions.OPTIONS,
                    true,
                    (shared, options) -> new EntityOptions(shared).read(options)),
            new RouteKind(
                    DropSource.KIND,
                    DropOptions.OPTIONS,
                    true,
                    (shared, options) -> new DropOptions(shared).read(options)),
            new RouteKind(
                    ControlSpec.KIND,
                    ControlOptions.OPTIONS,
                    true,
                    (shared, options) -> new ControlOptions(shared).read(options)),
            new RouteKind(
                    "sql-step",
                    TaskOptions.OF_SQL,
                    false,
                    (shared, options) -> new TaskOptions(shared).sqlStep(options)),
            new RouteKind(
                    "fabric-job",
                    TaskOptions.OF_JOB,
                    false,
                    (shared, options) -> new TaskOptions(shared).fabricJob(options)));

    static Optional<RouteKind> named(String name) {
        return ALL.stream().filter(kind -> kind.name.equals(name)).findFirst();
    }

    static boolean anyHas(String option) {
        return ALL.stream().anyMatch(kind -> RouteOption.names(kind.options).contains(option));
    }
}
