package dev.landfall.status;

import dev.landfall.target.DamagedStateException;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StateFormat;
import dev.landfall.util.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The tables that an operator has paused, in one file for all shards. */
public record Pauses(PipelineFiles files, String pipeline) {

    /** The names of these components are the state format. */
    public record Stored(int format, List<String> tables) {}

    private String name() {
        return "_landfall_paused_" + pipeline + ".json";
    }

    public Set<String> read() {
        try {
            return files.read(name())
                    .map(content -> Set.copyOf(StateFormat.read(content, Stored.class, name()).tables))
                    .orElse(Set.of());
        } catch (DamagedStateException e) {
            return Set.of();
        }
    }

    public synchronized void set(String table, boolean paused) {
        Stream<String> others = read().stream().filter(other -> !other.equals(table));
        files.write(
                name(),
                Json.bytes(new Stored(
                        StateFormat.VERSION,
                        Stream.concat(others, paused ? Stream.of(table) : Stream.empty())
                                .sorted()
                                .toList())));
    }
}
