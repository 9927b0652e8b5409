package dev.landfall.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.util.Json;
import dev.landfall.util.TempFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Nested Parquet records as JSON trees, for metadata. Values are text, whole numbers or booleans. */
public final class NestedRecords {
    private NestedRecords() {}

    /** Reads the parts of each record that {@code wanted} names, in whatever layout the file has them. */
    public static void read(ParquetReader file, MessageType wanted, Consumer<JsonNode> consumer) {
        MessageType projection = new MessageType("schema", shared(file.storedSchema(), wanted));
        for (PageReadStore pages :
                file.groups(Math.max(1, projection.getColumns().size()))) {
            RecordReader<Group> records = ParquetReader.decoding(() -> new ColumnIOFactory()
                    .getColumnIO(projection)
                    .getRecordReader(pages, new GroupRecordConverter(projection)));
            for (long row = 0; row < pages.getRowCount(); row++) {
                consumer.accept(ParquetReader.decoding(() -> toJson(records.read())));
            }
        }
    }

    private static List<Type> shared(GroupType stored, GroupType wanted) {
        return stored.getFields().stream()
                .filter(field -> wanted.containsField(field.getName()))
                .map(field -> field.isPrimitive() || field.getLogicalTypeAnnotation() != null
                        ? field
                        : field.asGroupType()
                                .withNewFields(shared(
                                        field.asGroupType(),
                                        wanted.getType(field.getName()).asGroupType())))
                .toList();
    }

    private static JsonNode toJson(Group group) {
        GroupType type = group.getType();
        if (isList(type)) {
            ArrayNode items = Json.MAPPER.createArrayNode();
            for (int index = 0; index < group.getFieldRepetitionCount(0); index++) {
                items.add(
                        type.getType(0).isPrimitive() ? value(group, 0, index) : value(group.getGroup(0, index), 0, 0));
            }
            return items;
        }
        ObjectNode members = Json.MAPPER.createObjectNode();
        if (type.getLogicalTypeAnnotation() != null) {
            for (int index = 0; index < group.getFieldRepetitionCount(0); index++) {
                Group pair = group.getGroup(0, index);
                members.set(pair.getString(0, 0), value(pair, 1, 0));
            }
        } else {
            for (int field = 0; field < type.getFieldCount(); field++) {
                if (group.getFieldRepetitionCount(field) > 0) {
                    members.set(type.getFieldName(field), value(group, field, 0));
                }
            }
        }
        return members;
    }

    private static JsonNode value(Group group, int field, int index) {
        Type type = group.getType().getType(field);
        if (group.getFieldRepetitionCount(field) == 0) {
            return Json.MAPPER.nullNode();
        }
        if (!type.isPrimitive()) {
            return toJson(group.getGroup(field, index));
        }
        return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> Json.MAPPER.getNodeFactory().booleanNode(group.getBoolean(field, index));
            case INT32 -> Json.MAPPER.getNodeFactory().numberNode(group.getInteger(field, index));
            case INT64 -> Json.MAPPER.getNodeFactory().numberNode(group.getLong(field, index));
            default -> Json.MAPPER.getNodeFactory().textNode(group.getString(field, index));
        };
    }

    private static boolean isList(GroupType type) {
        return type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation;
    }

    /** Writes one row group, which is held in memory. Members that the schema lacks are left out. */
    public static void write(Path path, MessageType schema, List<JsonNode> records) {
        ParquetProperties properties =
                ParquetProperties.builder().withDictionaryEncoding(false).build();
        try (ParquetFileWriter file = new ParquetFileWriter(
                        new BufferedFile(path), schema, ParquetFileWriter.Mode.CREATE, 0, 0, null, properties);
                ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                        new SnappyCompressor(),
                        schema,
                        properties.getAllocator(),
                        properties.getColumnIndexTruncateLength(),
                        true);
                ColumnWriteStore columns = properties.newColumnWriteStore(schema, pages)) {
            RecordConsumer out = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(columns);
            for (JsonNode record : records) {
                out.startMessage();
                writeFields(out, schema, field -> record.path(schema.getFieldName(field)));
                out.endMessage();
            }
            out.flush();
            file.start();
            file.startBlock(records.size());
            columns.flush();
            pages.flushToFileWriter(file);
            file.endBlock();
            file.end(Map.of());
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
    }

    private static void writeFields(RecordConsumer out, GroupType type, IntFunction<JsonNode> values) {
        for (int field = 0; field < type.getFieldCount(); field++) {
            JsonNode value = values.apply(field);
            if (!value.isMissingNode() && !value.isNull()) {
                out.startField(type.getFieldName(field), field);
                writeValue(out, type.getType(field), value);
                out.endField(type.getFieldName(field), field);
            }
        }
    }

    private static void writeValue(RecordConsumer out, Type type, JsonNode value) {
        if (type.isPrimitive()) {
            switch (type.asPrimitiveType().getPrimitiveTypeName()) {
                case BOOLEAN -> out.addBoolean(value.asBoolean());
                case INT32 -> out.addInteger(value.asInt());
                case INT64 -> out.addLong(value.asLong());
                default -> out.addBinary(Binary.fromString(value.asText()));
            }
            return;
        }
        GroupType group = type.asGroupType();
        out.startGroup();
        if (group.getLogicalTypeAnnotation() == null) {
            writeFields(out, group, field -> value.path(group.getFieldName(field)));
        } else if (!value.isEmpty()) {
            Stream<List<JsonNode>> entries = isList(group)
                    ? value.valueStream().map(List::of)
                    : value.propertyStream()
                            .map(pair ->
                                    List.of(Json.MAPPER.getNodeFactory().textNode(pair.getKey()), pair.getValue()));
            out.startField(group.getFieldName(0), 0);
            entries.forEach(entry -> {
                out.startGroup();
                writeFields(out, group.getType(0).asGroupType(), entry::get);
                out.endGroup();
            });
            out.endField(group.getFieldName(0), 0);
        }
        out.endGroup();
    }
}
