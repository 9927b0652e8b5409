package dev.landfall.target.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.target.ArchiveFolder;
import dev.landfall.target.StateFormat;
import dev.landfall.target.delta.log.Action;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Copies the changes of each commit. It catches up from the log, so a crash or an outage only delays a copy. */
record ChangeArchive(DeltaFolder folder, ArchiveFolder archive) {
    /** The last version that has been copied. The names of these components are the state format. */
    record Index(int format, String generation, long version) {}

    void catchUp(DeltaState state, Cancellation cancellation) {
        String generation = ArchiveFolder.prefixOf(state.generation());
        long done = archive.index(Index.class)
                .filter(index -> index.generation.equals(generation))
                .map(Index::version)
                .orElse(state.firstVersion() - 1);
        long lost = 0;
        for (long version = done + 1; version <= state.version(); version++) {
            cancellation.throwIfCancelled();
            String prefix = String.format(Locale.ROOT, "%s_%020d_", generation, version);
            Optional<List<Action>> actions = folder.log().actions(version);
            boolean whole = actions.isPresent()
                    && actions.get().stream()
                            .flatMap(action -> Stream.ofNullable(action.commitInfo()))
                            .filter(info -> info.has(Commit.INFO))
                            .allMatch(info -> copy(info, prefix));
            lost += whole ? 0 : 1;
        }
        if (done < state.version()) {
            archive.putIndex(new Index(StateFormat.VERSION, generation, state.version()));
        }
        if (lost > 0) {
            throw new Failure(
                    "%d of its versions were vacuumed or cleaned up before they were copied. For a whole archive, use: landfall reseed ID --yes"
                            .formatted(lost));
        }
    }

    /** The names sort in the order in which the files apply. */
    private boolean copy(JsonNode info, String prefix) {
        Commit.Landed landed = Json.MAPPER.convertValue(info.get(Commit.INFO), Commit.Landed.class);
        Instant time = Instant.ofEpochMilli(info.path("timestamp").asLong());
        List<String> paths = Stream.concat(landed.deletes().stream(), landed.upserts().stream())
                .toList();
        boolean whole = true;
        for (int index = 0; index < paths.size(); index++) {
            String path = new DataFiles(folder).path(paths.get(index));
            String name = String.format(
                    Locale.ROOT,
                    "%s%05d_%s.parquet",
                    prefix,
                    index + 1,
                    index < landed.deletes().size() ? "deletes" : "rows");
            whole &= archive.copy(time, name, to -> folder.storage().download(path, to));
        }
        return whole;
    }
}
