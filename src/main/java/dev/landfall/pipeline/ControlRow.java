package dev.landfall.pipeline;

import dev.landfall.config.Parsers;
import dev.landfall.data.Values;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.sql.Row;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** One row of a control table. A getter throws {@link IllegalArgumentException} with the reason for a cell that it cannot use. */
public record ControlRow(ControlSpec control, Row row) {
    /** Without padding, and empty if it is blank. */
    public Optional<String> value(ControlColumn column) {
        return column.mustBeNamed() && !control.columns().containsKey(column)
                ? Optional.empty()
                : row.value(control.nameOf(column)).map(String::strip).filter(text -> !text.isEmpty());
    }

    /** Names with commas between them. */
    List<String> names(ControlColumn column) {
        return value(column).stream()
                .flatMap(list -> Stream.of(list.split(",")))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    <T> Optional<T> optional(ControlColumn column, Function<String, T> parser) {
        return value(column).map(text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "%s cannot be '%s': %s".formatted(control.nameOf(column), text, e.getMessage()), e);
            }
        });
    }

    <T> T required(ControlColumn column, Function<String, T> parser) {
        return optional(column, parser)
                .orElseThrow(() -> new IllegalArgumentException(control.nameOf(column) + " is empty"));
    }

    boolean isEnabled() {
        return required(
                ControlColumn.ENABLED,
                text -> Values.truth(text).orElseThrow(() -> new IllegalArgumentException("write 1 or 0")));
    }

    public boolean isSwitchedOff() {
        return value(ControlColumn.ENABLED).flatMap(Values::truth).equals(Optional.of(false));
    }

    /** A decimal column gives its numbers a fraction. */
    static int wholeNumber(String text) {
        return Parsers.between(0, 100_000).apply(text.replaceFirst("\\.0+$", ""));
    }

    /** The id of what it lists, which must not be one of {@code taken}. */
    String id(String name, Set<String> taken) {
        String usual = control.id() + "." + name.replaceAll("\\p{Cc}", "?");
        return taken.contains(usual) ? usual + "~" : usual;
    }

    /** As a route would name it. */
    public String sourceTable() {
        return sourceName().toString();
    }

    SourceName sourceName() {
        return new SourceName(
                value(ControlColumn.SOURCE_SCHEMA).orElse(null), required(ControlColumn.SOURCE_NAME, text -> text));
    }
}
