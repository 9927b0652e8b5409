package dev.landfall.source.file;

import dev.landfall.data.BadRow;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.storage.folder.ListedFile;
import dev.landfall.util.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What a table remembers of its files: their columns with the types that were locked, and each file that has landed.
 * How it is written is part of the state format.
 */
record LandedFiles(List<Column> columns, Map<String, Landed> files, Instant newest, Separators separators) {
    static final LandedFiles EMPTY = new LandedFiles(List.of(), Map.of(), Instant.EPOCH, Separators.NONE);
    static final int MOST_FILES = 500_000;

    /** Format 1 has no separators at its end, and only format 3 has rejected records. */
    private static final int FORMAT = 3;

    private static final long[] NONE_REJECTED = {};

    private static final int BUFFER_BYTES = 64 * 1024;

    /**
     * One landed file.
     *
     * @param id stays the same when the file changes, and marks its rows in the ledger
     * @param arrival counts up with each version of any file that lands
     * @param digest of its {@code rows} records, less the rejected ones
     * @param rejected the numbers of those, from 1 and in order
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Landed(long id, long arrival, long tag, long rows, long digest, long[] rejected) {

        long goodRows() {
            return rows - rejected.length;
        }
    }

    /** Whether any file has shown a decimal comma, and whether one with no sign of its own was taken to have a point. */
    record Separators(boolean sawComma, boolean assumedPoint) {
        static final Separators NONE = new Separators(false, false);
    }

    static LandedFiles read(byte[] memo) {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(
                new GZIPInputStream(new ByteArrayInputStream(memo), BUFFER_BYTES), BUFFER_BYTES))) {
            int format = in.readInt();
            if (format > FORMAT) {
                throw new Failure("The table's list of files is from a later Landfall. Upgrade; nothing was changed.");
            }
            Instant newest = Instant.ofEpochMilli(in.readLong());
            List<Column> columns = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                columns.add(new Column(in.readUTF(), ColumnType.parse(in.readUTF())));
            }
            int count = in.readInt();
            Map<String, Landed> files = new LinkedHashMap<>(Math.min(count, MOST_FILES) * 2);
            ByteBuffer raw = ByteBuffer.allocate(5 * Long.BYTES);
            for (int left = count; left > 0; left--) {
                String name = in.readUTF();
                in.readFully(raw.clear().array());
                files.put(
                        name,
                        new Landed(
                                raw.getLong(),
                                raw.getLong(),
                                raw.getLong(),
                                raw.getLong(),
                                raw.getLong(),
                                format < 3 ? NONE_REJECTED : readNumbers(in)));
            }
            Separators separators = format == 1 ? Separators.NONE : new Separators(in.readBoolean(), in.readBoolean());
            // Reading to the end checks the gzip checksum.
            if (in.read() >= 0) {
                throw new IOException("it goes on after its end");
            }
            return new LandedFiles(columns, files, newest, separators);
        } catch (IOException | IllegalArgumentException e) {
            throw new Failure(
                    "The table's list of files is damaged. Rebuild the table with: landfall reseed ID --yes", e);
        }
    }

    private static long[] readNumbers(DataInputStream in) throws IOException {
        int count = in.readInt();
        if (count < 0 || count > BadRow.MOST_IN_A_PASS) {
            throw new IOException("a count is out of range");
        }
        long[] numbers = count == 0 ? NONE_REJECTED : new long[count];
        for (int index = 0; index < count; index++) {
            numbers[index] = in.readLong();
        }
        return numbers;
    }

    byte[] toBytes() {
        ByteArrayOutputStream memo = new ByteArrayOutputStream();
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(memo), BUFFER_BYTES))) {
            out.writeInt(FORMAT);
            out.writeLong(newest.toEpochMilli());
            out.writeInt(columns.size());
            for (Column column : columns) {
                out.writeUTF(column.name());
                out.writeUTF(column.type().toString());
            }
            out.writeInt(files.size());
            for (Map.Entry<String, Landed> file : files.entrySet()) {
                Landed landed = file.getValue();
                out.writeUTF(file.getKey());
                for (long number : new long[] {landed.id, landed.arrival, landed.tag, landed.rows, landed.digest}) {
                    out.writeLong(number);
                }
                out.writeInt(landed.rejected.length);
                for (long number : landed.rejected) {
                    out.writeLong(number);
                }
            }
            out.writeBoolean(separators.sawComma);
            out.writeBoolean(separators.assumedPoint);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return memo.toByteArray();
    }

    Optional<Landed> find(ListedFile file) {
        return Optional.ofNullable(files.get(file.name()));
    }

    boolean hasUnchanged(ListedFile file) {
        Landed landed = files.get(file.name());
        return landed != null && landed.tag == file.tag();
    }

    long lastArrival() {
        return files.values().stream().mapToLong(Landed::arrival).max().orElse(0);
    }

    /** To stay within {@code most}, forgets the files that landed first among those which are gone. */
    LandedFiles within(int most, Supplier<Set<String>> present) {
        if (files.size() <= most) {
            return this;
        }
        Set<String> listed = present.get();
        Map<String, Landed> kept = new LinkedHashMap<>(files);
        files.keySet().stream()
                .filter(name -> !listed.contains(name))
                .limit(files.size() - most)
                .forEach(kept::remove);
        return new LandedFiles(columns, kept, newest, separators);
    }
}
