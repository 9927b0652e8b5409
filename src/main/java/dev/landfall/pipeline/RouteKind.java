package dev.landfall.pipeline;

import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import dev.landfall.source.SourceKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What can follow {@code kamelet:} at the start of a route. A source, or one of the pipeline's own.
 *
 * @param template the Camel route template that its routes start from
 * @param needs the other files of built-in routes that it uses
 */
public record RouteKind(
        String name, List<RouteOption> options, boolean lands, Reader reader, String template, List<String> needs) {
    static final List<SourceKind> SOURCES = SourceKind.load();

    private static final String SOURCE_TEMPLATE = "source-table";

    /** Only this package reads routes. */
    interface Reader {
        List<? extends Spec> read(SharedOptions shared, Options options);
    }

    public static final List<RouteKind> ALL = Stream.concat(
                    SOURCES.stream()
                            .map(TableOptions::new)
                            .map(reader -> new RouteKind(
                                    reader.kind().name(), reader.options(), true, reader, SOURCE_TEMPLATE, List.of())),
                    Stream.of(
                            new RouteKind(
                                    "control-table",
                                    ControlOptions.OF_TABLES,
                                    true,
                                    ControlOptions::tables,
                                    SOURCE_TEMPLATE,
                                    List.of("sql")),
                            new RouteKind(
                                    "curated-table",
                                    CuratedOptions.OPTIONS,
                                    true,
                                    CuratedOptions::read,
                                    "curated-table",
                                    List.of("run-step")),
                            step("sql-step", StepOptions.OF_SQL, StepOptions::sqlStep),
                            step("fabric-job", StepOptions.OF_JOB, StepOptions::fabricJob),
                            step("job-control-table", ControlOptions.OF_STEPS, ControlOptions::steps)))
            .toList();

    /** A plain Camel route, which has neither options nor a template. */
    public static final RouteKind OWN =
            new RouteKind("direct", List.of(), false, (shared, options) -> List.of(), "", List.of());

    private static RouteKind step(String name, List<RouteOption> options, Reader reader) {
        return new RouteKind(name, options, false, reader, name, List.of("run-step", "sql"));
    }

    static Optional<RouteKind> named(String name) {
        return ALL.stream().filter(kind -> kind.name.equals(name)).findFirst();
    }

    static boolean anyHas(String option) {
        return ALL.stream().anyMatch(kind -> RouteOption.names(kind.options).contains(option));
    }
}
