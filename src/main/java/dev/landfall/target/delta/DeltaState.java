package dev.landfall.target.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Origin;
import dev.landfall.data.WriteMode;
import dev.landfall.target.StateFormat;
import dev.landfall.target.WriteRequest;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.target.delta.log.TableSchema;
import dev.landfall.util.Json;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Landfall stores with each commit. The commit's {@code txn} action names the file, which is never changed. The
 * names of these components are the state format.
 *
 * @param generation tells the table from the one before a reseed
 * @param firstVersion the Delta version that began this generation
 * @param version the Delta version that this was committed in
 * @param files how many files of changes have been committed in this generation
 * @param kept the other files of ours that the checkpoint needs
 */
record DeltaState(
        int format,
        String generation,
        List<String> epochs,
        WriteMode writeMode,
        List<String> keys,
        long firstVersion,
        long version,
        Contents contents,
        long files,
        List<String> kept,
        JsonNode checkpoint) {

    /**
     * What the table held after the commit, by which another engine's work is noticed.
     *
     * @param liveFiles a digest of the table's id and its files
     * @param checksum of all rows; null once rows have been marked in deletion vectors, and so removed unread
     */
    record Contents(String liveFiles, long rows, @Nullable Long checksum) {
        static final Contents EMPTY = new Contents("", 0, 0L);

        static String digestOf(Snapshot snapshot) {
            return Origin.digest(Stream.concat(
                            Stream.of(snapshot.metadata().id()),
                            snapshot.live().keySet().stream().sorted())
                    .toList());
        }

        Contents after(FileChanges changes) {
            return new Contents(
                    liveFiles,
                    rows + changes.rows().rows(),
                    checksum == null || !changes.summed()
                            ? null
                            : checksum + changes.rows().sum());
        }
    }

    /** Before the first commit of a generation. */
    static DeltaState starting(WriteRequest request) {
        return new DeltaState(
                StateFormat.VERSION,
                UUID.randomUUID().toString(),
                request.epochs(),
                request.options().mode(),
                request.keys(),
                -1,
                -1,
                Contents.EMPTY,
                0,
                List.of(),
                Json.MAPPER.nullNode());
    }

    boolean keepsHistory() {
        return writeMode == WriteMode.HISTORY;
    }

    boolean isCommitted() {
        return version >= 0;
    }

    DeltaState with(Contents newContents) {
        return new DeltaState(
                format,
                generation,
                epochs,
                writeMode,
                keys,
                firstVersion,
                version,
                newContents,
                files,
                kept,
                checkpoint);
    }

    DeltaState withCheckpoint(JsonNode newCheckpoint, List<String> newKept, int newFiles) {
        return new DeltaState(
                format,
                generation,
                epochs,
                writeMode,
                keys,
                firstVersion,
                version,
                contents,
                files + newFiles,
                newKept,
                newCheckpoint);
    }

    /** As it is stored with the commit that makes {@code snapshot}. */
    DeltaState committedAs(Snapshot snapshot) {
        return new DeltaState(
                StateFormat.VERSION,
                generation,
                epochs,
                writeMode,
                keys,
                isCommitted() ? firstVersion : snapshot.version(),
                snapshot.version(),
                new Contents(Contents.digestOf(snapshot), contents.rows, contents.checksum),
                files,
                kept,
                checkpoint);
    }

    /** The keys by their names in the table. */
    List<String> keyColumns() {
        return keys.stream().map(TableSchema::nameOf).toList();
    }
}
