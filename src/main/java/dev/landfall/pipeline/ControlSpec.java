package dev.landfall.pipeline;

import dev.landfall.config.Location;
import dev.landfall.config.Timing;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.sql.Row;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@code control-table} or {@code job-control-table} route. Exactly one of {@code table} and {@code query} is set.
 *
 * @param columns the names that differ from the usual ones
 * @param procedure is called in place of an UPDATE
 */
public record ControlSpec(
        String connection,
        @Nullable SourceName table,
        @Nullable String query,
        Map<ControlColumn, String> columns,
        boolean writesBack,
        @Nullable SourceName procedure,
        RowReader reader)
        implements Listing {
    /** What the rows stand for. */
    public sealed interface RowReader permits TableRows, StepRows {
        /** Has the options that every row shares. */
        Spec model();

        /** The column by which a row is written back. */
        ControlColumn key();

        Set<ControlColumn> required();

        List<Spec> read(ControlSpec control, List<ControlRow> rows, Pipeline known);
    }

    public String nameOf(ControlColumn column) {
        return columns.getOrDefault(column, column.toString());
    }

    public boolean adoptsWatermarks() {
        return reader instanceof TableRows tables && tables.adoptsWatermarks();
    }

    /** A column that is missing would otherwise be taken for one that is empty in every row. */
    public void requireColumns(Row row) {
        for (ControlColumn column : ControlColumn.values()) {
            boolean needed = columns.containsKey(column)
                    || reader.required().contains(column)
                    || (column == ControlColumn.LAST_PIPELINE_RUNTIME
                            && (adoptsWatermarks() || (writesBack && procedure == null)));
            if (needed && row.name(nameOf(column)).isEmpty()) {
                throw new Failure("%s: The control table has no column '%s'. Name yours with columns: {%s: NAME}. %s"
                        .formatted(place(), nameOf(column), column, Names.suggestion(nameOf(column), row.names())));
            }
        }
    }

    @Override
    public List<Spec> expand(Entries entries, Pipeline known) {
        return reader.read(
                this,
                entries.rows().stream().map(row -> new ControlRow(this, row)).toList(),
                known);
    }

    InvalidEntry invalid(String id, String problem) {
        return new InvalidEntry(
                id,
                this,
                "Its row in the control table cannot be used: %s. Mend the row, or switch it off.".formatted(problem));
    }

    @Override
    public boolean listsSteps() {
        return reader instanceof StepRows;
    }

    @Override
    public Kind kind() {
        return Kind.CONTROL_TABLE;
    }

    @Override
    public String id() {
        return reader.model().route();
    }

    @Override
    public Location place() {
        return reader.model().place();
    }

    @Override
    public boolean enabled() {
        return reader.model().enabled();
    }

    @Override
    public Timing timing() {
        return reader.model().timing();
    }
}
