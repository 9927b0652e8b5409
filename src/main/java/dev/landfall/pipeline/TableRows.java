package dev.landfall.pipeline;

import static dev.landfall.pipeline.ControlColumn.DESTINATION_TABLE_NAME;
import static dev.landfall.pipeline.ControlColumn.ENABLED;
import static dev.landfall.pipeline.ControlColumn.INCREMENTAL_FIELD;
import static dev.landfall.pipeline.ControlColumn.KEY_COLUMNS;
import static dev.landfall.pipeline.ControlColumn.LOAD_TYPE;
import static dev.landfall.pipeline.ControlColumn.PRUNE_DAYS;
import static dev.landfall.pipeline.ControlColumn.SOURCE_NAME;
import static dev.landfall.pipeline.ControlColumn.TYPES;
import static dev.landfall.pipeline.ControlColumn.WHERE;
import static dev.landfall.pipeline.ControlColumn.WRITE_MODE;
import static java.util.stream.Collectors.toSet;

import dev.landfall.config.Parsers;
import dev.landfall.data.TableName;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.WriteMode;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.sql.Variables;
import dev.landfall.util.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the rows of a control table into tables. Only the cell that the route names for {@code where} is ever SQL. */
record TableRows(TableSpec model, boolean adoptsWatermarks) implements ControlSpec.RowReader {
    /** One {@code name: type} and the comma after it. A decimal has a comma of its own. */
    private static final Pattern TYPE =
            Pattern.compile("\\s*([\"']?)([^:]+?)\\1\\s*:\\s*([\"']?)((?:[^,()\"']|\\([^()]*\\))++)\\3\\s*(,|$)");

    private enum Load {
        FULL(WriteMode.MERGE),
        INCREMENTAL(WriteMode.MERGE),
        APPEND(WriteMode.APPEND),
        OVERWRITE(WriteMode.OVERWRITE);

        final WriteMode mode;

        Load(WriteMode mode) {
            this.mode = mode;
        }

        @Override
        public String toString() {
            return Names.fold(name());
        }
    }

    @Override
    public ControlColumn key() {
        return DESTINATION_TABLE_NAME;
    }

    @Override
    public Set<ControlColumn> required() {
        return Set.of(SOURCE_NAME, DESTINATION_TABLE_NAME, LOAD_TYPE, ENABLED);
    }

    @Override
    public List<Spec> read(ControlSpec control, List<ControlRow> rows, Pipeline known) {
        Set<String> otherIds = known.specs().stream().map(Spec::id).collect(toSet());
        List<Spec> listed = new ArrayList<>();
        for (ControlRow row : rows) {
            String id = row.id(
                    row.value(DESTINATION_TABLE_NAME)
                            .or(() -> row.value(SOURCE_NAME))
                            .orElse("unnamed"),
                    otherIds);
            try {
                listed.add(table(id, row, known.settings().variables()));
            } catch (IllegalArgumentException e) {
                // A row that is switched off may hold anything.
                if (!row.isSwitchedOff()) {
                    listed.add(control.invalid(id, String.valueOf(e.getMessage())));
                }
            }
        }
        return ListedTables.withoutClashes(
                listed,
                known.specs(),
                "another row",
                (id, other) ->
                        control.invalid(id, control.nameOf(DESTINATION_TABLE_NAME) + " is also that of " + other));
    }

    private TableSpec table(String id, ControlRow row, Variables variables) {
        boolean enabled = row.isEnabled();
        Load load = row.required(LOAD_TYPE, text -> Parsers.oneOf(Load.class).apply(Names.fold(text)));
        String watermark = switch (load) {
            case FULL, OVERWRITE -> null;
            case INCREMENTAL -> row.required(INCREMENTAL_FIELD, name -> name);
            case APPEND -> row.value(INCREMENTAL_FIELD).orElse(null);
        };
        WriteMode mode = row.optional(WRITE_MODE, text -> writeMode(text, load)).orElse(load.mode);
        int days = watermark == null
                ? 0
                : row.optional(PRUNE_DAYS, ControlRow::wholeNumber).orElse(0);
        List<String> keys = mode == WriteMode.APPEND ? List.of() : row.names(KEY_COLUMNS);
        JdbcSource source = new JdbcSource(
                row.sourceName(),
                null,
                row.optional(WHERE, text -> condition(text, variables)).orElse(null),
                null,
                false);
        return model.listed(
                id,
                row.required(DESTINATION_TABLE_NAME, this::destination),
                source,
                new ReadOptions(
                        keys,
                        !mode.needsKey() && keys.isEmpty(),
                        watermark,
                        row.optional(TYPES, TableRows::types).orElse(Map.of())),
                mode,
                model.options()
                        .within(null, days > 0 ? Duration.ofDays(days) : null)
                        .guardedBy(watermark == null ? safeguards().withoutFreshness() : safeguards()),
                enabled,
                new Spec.Provenance(row.control(), row));
    }

    private Safeguards safeguards() {
        return model.options().safeguards();
    }

    private TableName destination(String cell) {
        TableName name = TableName.parse(cell);
        Parsers.require(!safeguards().quarantines() || name.canHaveRejects(), "it leaves no room for _rejects");
        return name.schema() == null ? new TableName(model.target().schema(), name.table()) : name;
    }

    /** No warning would be seen, and a filter that matches nothing deletes every row. */
    private static String condition(String cell, Variables variables) {
        Parsers.require(
                variables.warnings(cell).isEmpty(), "it has a ${NAME} that landfall.variables does not declare");
        return variables.inSql(cell);
    }

    private WriteMode writeMode(String text, Load load) {
        WriteMode mode = Parsers.oneOf(WriteMode.class).apply(Names.fold(text));
        Parsers.require(
                load.mode == mode || load == Load.FULL || (load == Load.INCREMENTAL && mode != WriteMode.OVERWRITE),
                "it does not go with the load type " + load);
        Parsers.require(
                mode != WriteMode.HISTORY || model.placement().settings().keepsHistory(),
                "that needs a target of type delta");
        return mode;
    }

    /** As in a route, where braces and quotes may be left out. */
    private static Map<String, TypeOverride> types(String cell) {
        String text = cell.replaceFirst("(?s)^\\{(.*)}$", "$1").strip();
        Map<String, TypeOverride> types = new LinkedHashMap<>();
        Matcher pair = TYPE.matcher(text);
        for (int at = 0; at < text.length(); at = pair.end()) {
            Parsers.require(
                    pair.region(at, text.length()).lookingAt(),
                    "write pairs such as amount: decimal(18,4), code: string");
            Parsers.require(
                    types.put(pair.group(2), TypeOverride.parse(pair.group(4))) == null, "it names a column twice");
        }
        return types;
    }
}
