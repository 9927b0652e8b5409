package dev.landfall.config;

import dev.landfall.source.RouteOption;
import dev.landfall.source.compass.CompassKind;
import dev.landfall.source.file.DropSource;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.job.JobKind;
import dev.landfall.source.odata.EntitySource;
import dev.landfall.source.salesforce.SalesforceKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What can follow {@code kamelet:} at the start of a route. Each has a file of its name in {@code routes/}. Its first option names what is read. */
public record RouteKind(String name, List<RouteOption> options, boolean lands, Reader reader) {
    static final List<JobKind> JOB_KINDS = List.of(new CompassKind(), new SalesforceKind());

    /** Only this package reads routes. */
    interface Reader {
        List<? extends Spec> read(SharedOptions shared, Options options);
    }

    public static final List<RouteKind> ALL = Stream.concat(
                    Stream.of(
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
                                    (shared, options) -> new TaskOptions(shared).fabricJob(options))),
                    JOB_KINDS.stream()
                            .map(JobOptions::new)
                            .map(reader ->
                                    new RouteKind(reader.kind().naming().route(), reader.options(), true, reader)))
            .toList();

    static Optional<RouteKind> named(String name) {
        return ALL.stream().filter(kind -> kind.name.equals(name)).findFirst();
    }

    static boolean anyHas(String option) {
        return ALL.stream().anyMatch(kind -> RouteOption.names(kind.options).contains(option));
    }
}
