package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.BadRow;
import dev.landfall.util.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something in a file that keeps all of it from landing. */
public final class BadFileException extends RuntimeException {
    private static final int LONGEST_VALUE = 80;

    private final long line;
    private @Nullable String column;
    private @Nullable String value;
    private @Nullable String record;
    private boolean recordIsSafe;
    private final List<BadFileException> later = new ArrayList<>();

    /** For the file as a whole. {@code problem} ends with the remedy. */
    public BadFileException(String problem) {
        this(0, problem);
    }

    /** {@code line} is 0 for the file as a whole. */
    public BadFileException(long line, String problem) {
        super(problem, null, false, false);
        this.line = line;
    }

    public long line() {
        return line;
    }

    BadFileException in(String columnName) {
        column = columnName;
        return this;
    }

    public BadFileException holding(String text) {
        value = text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "..." : text;
        return this;
    }

    /** {@code isSafe} if the JSON is known to have no column that a step hides. */
    BadFileException ofRecord(String json, boolean isSafe) {
        record = json;
        recordIsSafe = isSafe;
        return this;
    }

    /** The first of a file's faults, which also tells of the others. */
    public static BadFileException all(List<BadFileException> faults) {
        faults.get(0).later.addAll(faults.subList(1, faults.size()));
        return faults.get(0);
    }

    public Message describe(String file, boolean showsValue) {
        return BadRow.describe(Stream.concat(Stream.of(this), later.stream())
                .map(fault -> fault.asBadRow(file, showsValue))
                .toList());
    }

    public BadRow asBadRow(String file, boolean showsValue) {
        String name = column != null && column.startsWith("'") ? column.substring(1, column.length() - 1) : null;
        return new BadRow(
                problem(file, showsValue),
                file,
                Message.of("line " + line),
                name,
                String.valueOf(getMessage()),
                showsValue || recordIsSafe ? record : null,
                requireNonNullElse(record, "line " + line));
    }

    private Message problem(String file, boolean showsValue) {
        String place = file + (line == 0 ? "" : ", line " + line) + (column == null ? "" : ", column " + column);
        return value != null && showsValue
                ? Message.format("%s, value '%s': %s", place, Message.value(value), String.valueOf(getMessage()))
                : Message.of(place + ": " + getMessage());
    }
}
