package dev.landfall.target.delta.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Schema;
import dev.landfall.util.Json;
import dev.landfall.util.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/** A table's columns as the log has them. Fields are kept whole, so that others' comments outlast a new column. */
public record TableSchema(List<JsonNode> fields) {
    static final String NONE = "{\"type\":\"struct\",\"fields\":[]}";

    /** What a name cannot hold without column mapping. */
    private static final Pattern FORBIDDEN = Pattern.compile("[ ,;{}()=\\t\\r\\n]");

    static TableSchema parse(String json) {
        return new TableSchema(Uncheck.get(() -> Json.MAPPER.readTree(json))
                .path("fields")
                .valueStream()
                .toList());
    }

    String toJson() {
        ObjectNode struct = Json.MAPPER.createObjectNode().put("type", "struct");
        struct.putArray("fields").addAll(fields);
        return struct.toString();
    }

    /** The name that a column has in a Delta table. */
    public static String nameOf(String column) {
        return FORBIDDEN.matcher(column).replaceAll("_");
    }

    public static Schema renamed(Schema schema) {
        return renamed(schema, TableSchema::nameOf);
    }

    private static Schema renamed(Schema schema, UnaryOperator<String> newName) {
        return new Schema(
                schema.columns().stream()
                        .map(column -> new Column(newName.apply(column.name()), column.type()))
                        .toList(),
                schema.keys().stream().map(newName).toList());
    }

    public static String name(JsonNode field) {
        return field.path("name").asText();
    }

    /** Empty for a type that Landfall never lands. */
    public static Optional<ColumnType> type(JsonNode field) {
        String name = field.path("type").asText();
        try {
            return Optional.of(name.equals("integer") ? ColumnType.INT : ColumnType.parse(name));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private Optional<JsonNode> field(String name) {
        return fields.stream()
                .filter(field -> Names.fold(name(field)).equals(Names.fold(name)))
                .findFirst();
    }

    /** With the table's own case for the columns that it has, since some readers match a file's names exactly. */
    public Schema spelling(Schema schema) {
        return renamed(schema, name -> field(name).map(TableSchema::name).orElse(name));
    }

    /** With those of the columns that it lacks, at its end. Only keys cannot be NULL. */
    public TableSchema including(Schema schema) {
        List<JsonNode> all = new ArrayList<>(fields);
        for (Column column : schema.columns()) {
            if (field(column.name()).isEmpty()) {
                ObjectNode field = Json.MAPPER
                        .createObjectNode()
                        .put("name", column.name())
                        .put(
                                "type",
                                column.type().equals(ColumnType.INT)
                                        ? "integer"
                                        : column.type().toString())
                        .put("nullable", !schema.keys().contains(column.name()));
                field.putObject("metadata");
                all.add(field);
            }
        }
        return new TableSchema(all);
    }

    /** Why rows with these columns cannot be written to the table, as a clause. */
    public Optional<String> conflictWith(Schema schema) {
        for (JsonNode field : fields) {
            Optional<Column> own = schema.columns().stream()
                    .filter(column -> Names.fold(column.name()).equals(Names.fold(name(field))))
                    .findFirst();
            if (type(field).isEmpty()
                    || own.filter(column -> !column.type().equals(type(field).get()))
                            .isPresent()) {
                return Optional.of("its column '%s' has type %s, which is not what Landfall lands there"
                        .formatted(name(field), field.path("type").asText("nested")));
            }
            if (!field.path("nullable").asBoolean()
                    && own.filter(column -> schema.keys().contains(column.name()))
                            .isEmpty()) {
                return Optional.of(
                        "its column '%s' is NOT NULL, which Landfall does not enforce".formatted(name(field)));
            }
        }
        return Optional.empty();
    }

    /** The columns of types that Landfall lands. The keys are matched whatever their case. */
    public Schema columns(List<String> keys) {
        return new Schema(
                fields.stream()
                        .flatMap(field -> type(field).map(type -> new Column(name(field), type)).stream())
                        .toList(),
                keys.stream()
                        .flatMap(key -> field(key).stream())
                        .map(TableSchema::name)
                        .toList());
    }
}
