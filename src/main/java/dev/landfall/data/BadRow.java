package dev.landfall.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.landfall.util.Json;
import dev.landfall.util.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A row that cannot land. No part of it shows a column that a step drops or hashes.
 *
 * @param problem the whole message, were it the only one
 * @param file the one that it is in, or empty
 * @param location such as {@code key id=7}
 * @param record its values as JSON; null if they cannot be shown
 * @param identity tells it from other bad rows of its file. It may hold hidden values, and is stored only as a hash
 */
public record BadRow(
        Message problem,
        String file,
        Message location,
        @Nullable String column,
        String reason,
        @Nullable String record,
        String identity) {

    /** How many of them one failure names. */
    public static final int MOST_REPORTED = 20;

    /** A pass keeps them in memory. */
    public static final int MOST_IN_A_PASS = 100_000;

    private static final int LONGEST_VALUE = 1000;
    private static final int LONGEST_RECORD = 100_000;

    /** A row of a database or a service. */
    public static BadRow of(
            ValueDoesNotFitException cause, String column, Message location, Map<String, @Nullable String> values) {
        String reason = cause.explain(column);
        Message problem = Message.format(
                "Column '%s' %s %s: %s", column, location.full().startsWith("key") ? "at" : "in", location, reason);
        return new BadRow(problem, "", location, column, reason, asRecord(values), identityOf(values));
    }

    /** For a row of a page, which may come on another one next time. */
    public BadRow outsideAFile() {
        return new BadRow(problem, "", Message.format("%s, %s", file, location), column, reason, record, identity);
    }

    /** A row's location by its key. A column that the values lack is a hidden one. */
    public static Message keyAmong(Map<String, @Nullable String> values, List<String> keys) {
        String key = keys.stream()
                .map(name -> name + "="
                        + (values.containsKey(name)
                                ? Values.shorten(requireNonNullElse(values.get(name), "NULL"))
                                : Message.HIDDEN))
                .collect(joining(", "));
        return Message.format("key %s", Message.value(key));
    }

    /** Long values are cut short, since their length may be what is wrong. */
    public static String asRecord(Map<String, @Nullable String> values) {
        int longest = Math.min(LONGEST_VALUE, LONGEST_RECORD / Math.max(1, values.size()));
        Map<String, @Nullable String> shown = new LinkedHashMap<>();
        values.forEach((name, text) ->
                shown.put(name, text == null || text.length() <= longest ? text : text.substring(0, longest) + "..."));
        return new String(Json.compact(shown), UTF_8);
    }

    /** Without NULLs, so that a new column leaves it as it was. */
    public static String identityOf(Map<String, @Nullable String> values) {
        Map<String, @Nullable String> filled = new LinkedHashMap<>(values);
        filled.values().removeIf(Objects::isNull);
        return asRecord(filled);
    }

    /** One message for them all, which gives each reason once. */
    public static Message describe(List<BadRow> rows) {
        if (rows.size() == 1) {
            return rows.get(0).problem;
        }
        Message all = Message.of((rows.size() < MOST_REPORTED ? "" : "At least ") + rows.size() + " rows cannot land.");
        for (List<BadRow> alike : rows.stream()
                .collect(groupingBy(row -> row.column + ":" + row.reason, LinkedHashMap::new, Collectors.toList()))
                .values()) {
            all = Message.format("%s %s", all, alike.get(0).problem);
            Optional<Message> others = alike.stream()
                    .skip(1)
                    .map(BadRow::location)
                    .reduce((some, more) -> Message.format("%s; %s", some, more));
            all = others.isPresent() ? Message.format("%s Likewise %s.", all, others.get()) : all;
        }
        return Message.format("%s To land the other rows meanwhile, set onBadRow: quarantine.", all);
    }
}
