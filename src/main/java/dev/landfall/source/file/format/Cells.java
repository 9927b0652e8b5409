package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.landfall.data.BadRow;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of one record that are not empty, as UTF-8. It is filled again for each record. */
final class Cells {
    /** What the file itself says of a value. */
    enum Form {
        /** Nothing: it is whatever it looks like. */
        LOOSE,
        /** Text, though it may spell a time. */
        TEXT,
        NUMBER,
        /** A number that is shown with places after its point, even if it is whole. */
        FRACTION,
        FLOATING,
        BOOLEAN,
        HEX
    }

    private static final Hasher64 HASHER = Hashing.xxh3_64();

    private static final int FIRST_BYTES = 256;

    private static final Form[] FORMS = Form.values();

    byte[] bytes = new byte[FIRST_BYTES];
    int count;
    long line;

    /** How many fields the record has, empty ones included; -1 where a format leaves those out. */
    int width;

    /** The last quoted value that has a line break, or -1. */
    int overLines = -1;

    /** Whether a formula in it adds up the cells above. */
    boolean sumsColumn;

    /** Whether it stands for a record whose exploded array is empty. */
    boolean hasNoElement;

    /** Set if it stands for a line that is no record, and so has no values. */
    @Nullable
    BadFileException fault;

    private @Nullable CharsetEncoder encoder;
    private int[] columns = new int[16];
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private byte[] forms = new byte[16];
    private int used;

    /** {@code text} is all that the line has. */
    static Cells broken(BadFileException fault, String text) {
        Cells cells = new Cells();
        cells.begin(fault.line());
        cells.fault = fault.ofRecord(BadRow.asRecord(Map.of("_line", text)), false);
        return cells;
    }

    void begin(long atLine) {
        line = atLine;
        count = 0;
        used = 0;
        width = -1;
        overLines = -1;
        sumsColumn = false;
        hasNoElement = false;
    }

    void add(int column, Form form, String text) {
        add(column, form, text.toCharArray(), 0, text.length());
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves the process.
    void add(int column, Form form, char[] text, int offset, int length) {
        reserve(length);
        int bits = 0;
        for (int at = 0; at < length; at++) {
            bits |= text[offset + at];
            bytes[used + at] = (byte) text[offset + at];
        }
        reserveCells(count + 1);
        columns[count] = column;
        forms[count] = (byte) form.ordinal();
        starts[count] = used;
        used += bits <= Byte.MAX_VALUE ? length : encode(CharBuffer.wrap(text, offset, length));
        ends[count++] = used;
    }

    private void reserveCells(int cells) {
        if (cells > columns.length) {
            columns = Arrays.copyOf(columns, cells * 2);
            starts = Arrays.copyOf(starts, cells * 2);
            ends = Arrays.copyOf(ends, cells * 2);
            forms = Arrays.copyOf(forms, cells * 2);
        }
    }

    private int encode(CharBuffer text) {
        encoder = encoder == null ? UTF_8.newEncoder() : encoder.reset();
        reserve(Math.min(text.length() * 3, Limits.RECORD_BYTES - used));
        ByteBuffer utf8 = ByteBuffer.wrap(bytes, used, bytes.length - used);
        CoderResult result = encoder.encode(text, utf8, true);
        if (result.isError()) {
            throw new BadFileException(
                    line, "A value holds half of a UTF-16 surrogate pair. Mend it where the file is made.");
        } else if (result.isOverflow()) {
            throw Limits.longRecord(line);
        }
        return utf8.position() - used;
    }

    private void reserve(int more) {
        if (used + more > bytes.length) {
            if (used + more > Limits.RECORD_BYTES) {
                throw Limits.longRecord(line);
            }
            bytes = Arrays.copyOf(bytes, Math.min(Limits.RECORD_BYTES, (used + more) * 2));
        }
    }

    int column(int cell) {
        return columns[cell];
    }

    void moveTo(int cell, int column) {
        columns[cell] = column;
    }

    Form form(int cell) {
        return FORMS[forms[cell]];
    }

    int start(int cell) {
        return starts[cell];
    }

    int length(int cell) {
        return ends[cell] - starts[cell];
    }

    String text(int cell) {
        return new String(bytes, start(cell), length(cell), UTF_8);
    }

    /** Those that are not blank, without their padding. */
    Stream<String> texts() {
        return IntStream.range(0, count)
                .filter(cell -> !isBlank(cell))
                .mapToObj(cell -> AmbiguousValue.strip(text(cell)));
    }

    Optional<String> textAt(int column) {
        return IntStream.range(0, count)
                .filter(cell -> column(cell) == column && !isBlank(cell))
                .mapToObj(cell -> AmbiguousValue.strip(text(cell)))
                .findFirst();
    }

    /** Whether a space follows every delimiter, as in prose or in a layout for people. */
    boolean isSpaced() {
        int[] filled = IntStream.range(0, count).filter(cell -> !isBlank(cell)).toArray();
        return filled.length > 1 && IntStream.of(filled).skip(1).allMatch(cell -> bytes[start(cell)] == ' ');
    }

    boolean isNumber(int cell) {
        return form(cell) == Form.NUMBER || form(cell) == Form.FRACTION;
    }

    /** With a digit, a sign, a point or a bracket. */
    boolean startsAsNumber(int cell) {
        return length(cell) > 0 && bytes[start(cell)] >= '(' && bytes[start(cell)] <= '9';
    }

    /** Zero for an empty value. */
    byte lastByte(int cell) {
        return length(cell) == 0 ? 0 : bytes[ends[cell] - 1];
    }

    boolean hasLineBreak(int cell) {
        for (int at = start(cell); at < ends[cell]; at++) {
            if (bytes[at] == '\n' || bytes[at] == '\r') {
                return true;
            }
        }
        return false;
    }

    /** White space, or the mark that DOS tools end a file with. */
    boolean isBlank(int cell) {
        for (int at = start(cell); at < ends[cell]; at++) {
            if (bytes[at] < 0 || bytes[at] > ' ') {
                return bytes[at] < 0 && AmbiguousValue.strip(text(cell)).isEmpty();
            }
        }
        return true;
    }

    boolean isBlank() {
        for (int cell = 0; cell < count; cell++) {
            if (!isBlank(cell)) {
                return false;
            }
        }
        return true;
    }

    boolean hasSameText(Cells other) {
        return count == other.count && Arrays.equals(bytes, 0, used, other.bytes, 0, other.used);
    }

    boolean startsWithByteOrderMark() {
        return used > 0 && bytes[0] == (byte) 0xEF && text(0).charAt(0) == '\uFEFF';
    }

    /** Whether the value has these ASCII letters, whatever their case. */
    boolean hasLetters(int cell, String lowerCase) {
        for (int from = start(cell); from <= ends[cell] - lowerCase.length(); from++) {
            int same = 0;
            while (same < lowerCase.length() && (bytes[from + same] | ' ') == lowerCase.charAt(same)) {
                same++;
            }
            if (same == lowerCase.length()) {
                return true;
            }
        }
        return false;
    }

    void stripSpaces(int cell) {
        while (length(cell) > 0 && bytes[start(cell)] == ' ') {
            starts[cell]++;
        }
        while (length(cell) > 0 && bytes[ends[cell] - 1] == ' ') {
            ends[cell]--;
        }
    }

    long hash() {
        return HASHER.hashBytesToLong(bytes, 0, used);
    }

    /** Of the values in those columns alone. */
    long hashOf(BitSet chosen) {
        long[] each = IntStream.range(0, count)
                .filter(cell -> chosen.get(column(cell)))
                .mapToLong(cell -> HASHER.hashBytesToLong(bytes, start(cell), length(cell)))
                .toArray();
        return HASHER.hashStream().putLongArray(each).getAsLong();
    }

    /** Adds the values of another's cells from {@code from} up to {@code to}. */
    void addAll(Cells other, int from, int to) {
        for (int cell = from; cell < to; cell++) {
            reserve(other.length(cell));
            reserveCells(count + 1);
            System.arraycopy(other.bytes, other.start(cell), bytes, used, other.length(cell));
            columns[count] = other.columns[cell];
            forms[count] = other.forms[cell];
            starts[count] = used;
            used += other.length(cell);
            ends[count++] = used;
        }
    }

    /** Roughly the memory that a copy takes. */
    int sizeInBytes() {
        return (2 + count) * Long.BYTES + used;
    }

    Cells copy() {
        Cells copy = new Cells();
        copy.bytes = Arrays.copyOf(bytes, used);
        copy.columns = Arrays.copyOf(columns, count);
        copy.starts = Arrays.copyOf(starts, count);
        copy.ends = Arrays.copyOf(ends, count);
        copy.forms = Arrays.copyOf(forms, count);
        copy.count = count;
        copy.line = line;
        copy.width = width;
        copy.used = used;
        copy.overLines = overLines;
        copy.sumsColumn = sumsColumn;
        return copy;
    }
}
