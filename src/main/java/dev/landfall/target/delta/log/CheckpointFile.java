package dev.landfall.target.delta.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.parquet.FileRanges;
import dev.landfall.parquet.NestedRecords;
import dev.landfall.parquet.ParquetReader;
import dev.landfall.util.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A classic checkpoint: a whole snapshot as Parquet, one action to a row. */
final class CheckpointFile {
    private static final String MAP =
            "(MAP) { repeated group key_value { required binary key (STRING); optional binary value (STRING); } }";
    private static final String LIST = "(LIST) { repeated group list { optional binary element (STRING); } }";
    private static final String VECTOR = """
            optional group deletionVector { optional binary storageType (STRING); optional binary pathOrInlineDv (STRING);
              optional int32 offset; optional int32 sizeInBytes; optional int64 cardinality; }""";

    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message checkpoint {
              optional group txn { optional binary appId (STRING); optional int64 version; optional int64 lastUpdated; }
              optional group add {
                optional binary path (STRING); optional group partitionValues %1$s optional int64 size;
                optional int64 modificationTime; optional boolean dataChange; optional binary stats (STRING);
                optional group tags %1$s %3$s }
              optional group remove {
                optional binary path (STRING); optional int64 deletionTimestamp; optional boolean dataChange;
                optional boolean extendedFileMetadata; optional group partitionValues %1$s optional int64 size; %3$s }
              optional group metaData {
                optional binary id (STRING); optional binary name (STRING); optional binary description (STRING);
                optional group format { optional binary provider (STRING); optional group options %1$s }
                optional binary schemaString (STRING); optional group partitionColumns %2$s
                optional group configuration %1$s optional int64 createdTime; }
              optional group protocol {
                optional int32 minReaderVersion; optional int32 minWriterVersion;
                optional group readerFeatures %2$s optional group writerFeatures %2$s }
            }""".formatted(MAP, LIST, VECTOR));

    private CheckpointFile() {}

    static List<Action> read(FileRanges file) {
        List<Action> actions = new ArrayList<>();
        NestedRecords.read(
                new ParquetReader(file), SCHEMA, row -> actions.add(Json.MAPPER.convertValue(row, Action.class)));
        return actions;
    }

    /** Returns how many actions it has. Tombstones that have expired are left out. */
    static int write(Path file, Snapshot snapshot, Instant now) {
        Instant expired = now.minus(snapshot.metadata().fileRetention());
        List<JsonNode> rows = Stream.of(
                        Stream.of(Action.of(snapshot.protocol()), Action.of(snapshot.metadata())),
                        snapshot.txns().values().stream().map(Action::of),
                        snapshot.files().stream().map(add -> Action.of(add.withDataChange(false))),
                        snapshot.tombstones().values().stream()
                                .filter(remove -> remove.wasRemovedAfter(expired))
                                .map(remove -> Action.of(remove.asInCheckpoint())))
                .flatMap(actions -> actions)
                .<JsonNode>map(Json.MAPPER::valueToTree)
                .toList();
        NestedRecords.write(file, SCHEMA, rows);
        return rows.size();
    }
}
