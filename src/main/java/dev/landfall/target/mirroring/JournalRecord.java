package dev.landfall.target.mirroring;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.target.Claim;
import dev.landfall.target.StateFormat;
import dev.landfall.util.Json;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One immutable state of a table. Only the record that the head points to counts.
 *
 * @param nextFile the number of the next data file; never derived from a listing, since Fabric moves files away
 * @param reveal staged files that this record commits, in order
 * @param queued committed files that must be uploaded again before they are revealed, to get a later time
 * @param kept other files of ours that the checkpoint needs
 * @param checkpoint where reading goes on from; the protocol does not look inside
 */
public record JournalRecord(
        int format,
        long sequence,
        Instant writtenAt,
        @Nullable Claim claim,
        boolean dropping,
        long nextFile,
        List<PendingRename> reveal,
        List<String> queued,
        List<String> kept,
        JsonNode checkpoint) {

    public record PendingRename(String staged, String name) {}

    /** The state before the first record. */
    static JournalRecord none() {
        return new JournalRecord(
                StateFormat.VERSION,
                0,
                Instant.EPOCH,
                null,
                false,
                1,
                List.of(),
                List.of(),
                List.of(),
                Json.MAPPER.nullNode());
    }

    /** The same state under another claim. Its files must have been revealed. */
    JournalRecord next(Instant now, @Nullable Claim newClaim) {
        return new JournalRecord(
                StateFormat.VERSION,
                sequence + 1,
                now,
                newClaim,
                dropping,
                nextFile,
                List.of(),
                queued,
                kept,
                checkpoint);
    }

    JournalRecord withCheckpoint(JsonNode newCheckpoint, List<String> newKept) {
        return new JournalRecord(
                format, sequence, writtenAt, claim, dropping, nextFile, reveal, queued, newKept, newCheckpoint);
    }

    JournalRecord withFiles(List<String> staged, List<String> newQueued, FileDetection detection) {
        List<PendingRename> named = IntStream.range(0, staged.size())
                .mapToObj(index -> new PendingRename(staged.get(index), detection.fileName(nextFile + index)))
                .toList();
        return new JournalRecord(
                format,
                sequence,
                writtenAt,
                claim,
                dropping,
                nextFile + staged.size(),
                named,
                newQueued,
                kept,
                checkpoint);
    }

    JournalRecord asDropping() {
        return new JournalRecord(format, sequence, writtenAt, claim, true, nextFile, reveal, queued, kept, checkpoint);
    }

    /** Files that must stay once this record's reveals are done. */
    Set<String> needs() {
        return Stream.concat(queued.stream(), kept.stream()).collect(toSet());
    }
}
