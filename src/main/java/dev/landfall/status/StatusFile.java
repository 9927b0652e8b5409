package dev.landfall.status;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.alert.AlertState;
import dev.landfall.pipeline.Shard;
import dev.landfall.target.DamagedStateException;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StateFormat;
import dev.landfall.util.Json;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a pipeline's tables are, in one file at the root for each shard. No landing depends on it. */
public final class StatusFile {

    /**
     * All maps are by table id.
     *
     * @param recoveries when Teams was told of each recent one
     */
    public record Content(
            int format,
            Map<String, TableHistory> tables,
            Map<String, AlertState> troubles,
            Map<String, Instant> recoveries) {

        static final Content NONE = new Content(StateFormat.VERSION, Map.of(), Map.of(), Map.of());

        public Content {
            troubles = requireNonNullElse(troubles, Map.of());
            recoveries = requireNonNullElse(recoveries, Map.of());
        }
    }

    private final PipelineFiles files;
    private final String stem;
    private final String name;

    /** Of the shard's own file, as it was last read or written. */
    private byte[] knownBytes = new byte[0];

    private Content known = Content.NONE;

    StatusFile(PipelineFiles files, String pipeline, Shard shard) {
        this.files = files;
        this.stem = "_landfall_status_" + pipeline;
        this.name = stem + (shard.count() == 1 ? "" : "@" + shard) + ".json";
    }

    /** Of every shard whose file is among these. */
    Stream<Content> readAll(List<String> listed) {
        return Stream.concat(Stream.of(stem + ".json"), listed.stream().filter(file -> file.startsWith(stem + "@")))
                .map(file -> parse(bytesOf(file), file));
    }

    /** Parses the file only if another process has changed it. */
    synchronized Content read() {
        byte[] bytes = bytesOf(name);
        if (!Arrays.equals(bytes, knownBytes)) {
            known = parse(bytes, name);
            knownBytes = bytes;
        }
        return known;
    }

    private byte[] bytesOf(String file) {
        return files.read(file).orElse(new byte[0]);
    }

    private static Content parse(byte[] bytes, String file) {
        try {
            return StateFormat.read(bytes, Content.class, file);
        } catch (DamagedStateException e) {
            // The next run simply writes a new one.
            return Content.NONE;
        }
    }

    synchronized void write(Content content) {
        known = content;
        knownBytes = Json.compact(known);
        files.write(name, knownBytes);
    }
}
