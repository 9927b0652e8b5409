package dev.landfall.load;

import dev.landfall.data.Origin;
import dev.landfall.data.Times;
import dev.landfall.pipeline.ControlColumn;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.target.PipelineFiles;
import dev.landfall.util.Names;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which listed tables may start from their row's {@code last_pipeline_runtime}. Once a table has landed, that value is
 * Landfall's own, and a rebuild which started from it would leave out every older row.
 */
public record AdoptedWatermarks(PipelineFiles stored) {
    static boolean adopts(TableSpec table) {
        return table.controlRow()
                .filter(row -> row.control().adoptsWatermarks())
                .isPresent();
    }

    /** By its target and by its source, so that a row which is edited or copied is still known. */
    private Stream<String> files(TableSpec table) {
        return Stream.of(
                        table.target().identity(),
                        table.connection() + ":"
                                + Names.fold(table.controlRow().orElseThrow().sourceTable()))
                .map(name -> "_landfall_adopted_" + Origin.digest(List.of(name)));
    }

    private boolean exists(String file) {
        return stored.read(file).isPresent();
    }

    /** For a table that has no state. */
    Optional<String> startOf(TableSpec table) {
        if (!adopts(table)
                || table.read().watermarkColumn() == null
                || files(table).anyMatch(this::exists)) {
            return Optional.empty();
        }
        return table.controlRow()
                .flatMap(row -> row.value(ControlColumn.LAST_PIPELINE_RUNTIME))
                .map(text -> Times.parseAsUtc(text)
                        .map(DateTimeFormatter.ISO_LOCAL_DATE_TIME::format)
                        .orElse(text));
    }

    /** Before the value is overwritten, or the table dropped. */
    public void end(TableSpec table) {
        if (adopts(table)) {
            files(table).filter(file -> !exists(file)).forEach(file -> stored.write(file, new byte[0]));
        }
    }
}
