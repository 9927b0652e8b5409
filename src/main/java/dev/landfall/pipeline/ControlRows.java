package dev.landfall.pipeline;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.landfall.config.Parsers;
import dev.landfall.data.TableName;
import dev.landfall.data.Values;
import dev.landfall.data.WriteMode;
import dev.landfall.pipeline.ControlSpec.Field;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.sql.Row;
import dev.landfall.util.Names;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the rows of a control table into tables. What a row holds is only ever a name or a number. */
record ControlRows(ControlSpec control) {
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

    /** {@code others} have their ids and targets already. */
    List<Spec> read(List<Row> rows, List<Spec> others) {
        Map<String, String> taken = new HashMap<>();
        Set<String> otherIds = others.stream().map(Spec::id).collect(toSet());
        others.stream()
                .filter(Spec::enabled)
                .forEach(other -> targetOf(other).forEach(claim -> taken.put(claim, "'" + other.id() + "'")));
        // A row that is switched off may hold anything.
        List<Spec> all = rows.stream()
                .flatMap(row -> Stream.of(read(row, otherIds))
                        .filter(spec -> !(spec instanceof InvalidControlRow && control.isSwitchedOff(row))))
                .toList();
        Map<String, Long> wanted = all.stream()
                .filter(Spec::enabled)
                .flatMap(ControlRows::targetOf)
                .collect(groupingBy(claim -> claim, Collectors.counting()));
        wanted.forEach((claim, count) -> taken.computeIfAbsent(claim, same -> count > 1 ? "another row" : null));

        // A row that is switched off gives way to its successor.
        Map<String, Spec> byId = new TreeMap<>();
        String column = control.column(Field.DESTINATION_TABLE_NAME);
        for (Spec spec : all) {
            Optional<String> takenBy = targetOf(spec)
                    .flatMap(claim -> Stream.ofNullable(taken.get(claim)))
                    .findFirst();
            if (spec.enabled() || takenBy.isEmpty()) {
                Spec usable =
                        takenBy.isEmpty() ? spec : invalid(spec.id(), column + " is also that of " + takenBy.get());
                byId.merge(
                        spec.id(),
                        usable,
                        (one, other) -> one instanceof InvalidControlRow || !other.enabled() ? one : other);
            }
        }
        return List.copyOf(byId.values());
    }

    private static Stream<String> targetOf(Spec spec) {
        return Stream.ofNullable(spec instanceof TableSpec table ? table.identity() : null);
    }

    private Spec read(Row row, Set<String> otherIds) {
        String usual = control.id() + "."
                + control.value(row, Field.DESTINATION_TABLE_NAME)
                        .or(() -> control.value(row, Field.SOURCE_NAME))
                        .orElse("unnamed")
                        .replaceAll("\\p{Cc}", "?");
        String id = otherIds.contains(usual) ? usual + "~" : usual;
        try {
            return table(id, row, required(row, Field.ENABLED, ControlRows::truth));
        } catch (IllegalArgumentException e) {
            return invalid(id, String.valueOf(e.getMessage()));
        }
    }

    private InvalidControlRow invalid(String id, String problem) {
        return new InvalidControlRow(
                id,
                control,
                "Its row in the control table cannot be used: %s. Mend the row, or switch it off.".formatted(problem));
    }

    private TableSpec table(String id, Row row, boolean enabled) {
        Load load =
                required(row, Field.LOAD_TYPE, text -> Parsers.oneOf(Load.class).apply(Names.fold(text)));
        String watermark = switch (load) {
            case FULL, OVERWRITE -> null;
            case INCREMENTAL -> required(row, Field.INCREMENTAL_FIELD, name -> name);
            case APPEND -> control.value(row, Field.INCREMENTAL_FIELD).orElse(null);
        };
        int days = watermark == null
                ? 0
                : optional(row, Field.PRUNE_DAYS, ControlRows::days).orElse(0);
        Duration maxAge = days > 0 ? Duration.ofDays(days) : null;
        List<String> keys = control.value(row, Field.KEY_COLUMNS).stream()
                .filter(any -> load != Load.APPEND)
                .flatMap(list -> Stream.of(list.split(",")))
                .map(String::strip)
                .distinct()
                .toList();
        SourceName name = new SourceName(
                control.value(row, Field.SOURCE_SCHEMA).orElse(null), required(row, Field.SOURCE_NAME, text -> text));
        TableSpec pattern = control.pattern();
        return new TableSpec(
                id,
                pattern.route(),
                pattern.address(),
                pattern.place(),
                enabled,
                pattern.connection(),
                required(row, Field.DESTINATION_TABLE_NAME, TableName::parse),
                new TableSpec.Placement(
                        pattern.targetName(),
                        pattern.placement().settings(),
                        pattern.write().withMode(load.mode)),
                new JdbcSource(name, null, null, null, false),
                new ReadOptions(keys, !load.mode.needsKey() && keys.isEmpty(), watermark, Map.of()),
                pattern.options().within(null, maxAge),
                null,
                pattern.reseedEpoch(),
                pattern.parallelism(),
                pattern.timing(),
                pattern.archive(),
                new TableSpec.ControlRow(control, row));
    }

    private static int days(String text) {
        return Parsers.between(0, 100_000).apply(text.replaceFirst("\\.0+$", ""));
    }

    private static boolean truth(String text) {
        return Values.truth(text).orElseThrow(() -> new IllegalArgumentException("write 1 or 0"));
    }

    private <T> T required(Row row, Field field, Function<String, T> parser) {
        return optional(row, field, parser)
                .orElseThrow(() -> new IllegalArgumentException(control.column(field) + " is empty"));
    }

    private <T> Optional<T> optional(Row row, Field field, Function<String, T> parser) {
        return control.value(row, field).map(text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "%s cannot be '%s': %s".formatted(control.column(field), text, e.getMessage()), e);
            }
        });
    }
}
