package dev.landfall.source.file.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Parquet has no type for a duration, so pandas, Polars and Arrow store a bare count. Its unit is only in the Arrow schema that
 * they add, which is a FlatBuffer.
 */
final class ArrowDurations {
    private static final int DURATION = 18;
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

    private final ByteBuffer buffer;

    private ArrowDurations(byte[] message) {
        this.buffer = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** By the position of their column. */
    static Map<Integer, ChronoUnit> in(String base64) {
        try {
            return new ArrowDurations(Base64.getDecoder().decode(base64)).units();
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new BadFileException("Its Arrow schema is damaged. Write the file again.");
        }
    }

    private Map<Integer, ChronoUnit> units() {
        // Since Arrow 0.15, a marker stands before the length.
        int message = follow(buffer.getInt(0) == -1 ? 8 : 4);
        int fields = follow(member(follow(member(message, 2)), 1));
        Map<Integer, ChronoUnit> units = new HashMap<>();
        for (int column = 0; column < buffer.getInt(fields); column++) {
            int field = follow(fields + Integer.BYTES * (column + 1));
            if (member(field, 2) > 0 && buffer.get(member(field, 2)) == DURATION) {
                int unit = member(follow(member(field, 3)), 0);
                units.put(column, unit < 0 ? ChronoUnit.MILLIS : UNITS.get(buffer.getShort(unit)));
            }
        }
        return units;
    }

    private int follow(int reference) {
        return reference + buffer.getInt(reference);
    }

    /** Where a table's member is, or -1 if it has its default. */
    private int member(int table, int index) {
        int layout = table - buffer.getInt(table);
        int entry = Short.BYTES * (2 + index);
        int offset = entry < buffer.getShort(layout) ? buffer.getShort(layout + entry) : 0;
        return offset == 0 ? -1 : table + offset;
    }
}
