package dev.landfall.pipeline;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.config.RouteOption;
import dev.landfall.source.SourceKind;
import dev.landfall.source.toy.PropertiesKind;
import dev.landfall.util.Json;
import java.util.List;
import java.util.stream.Stream;

/** The JSON Schema of a route file, from the definitions that routes are checked against. */
final class RouteSchema {
    /** Without the kind that the tests plug in. */
    static final List<SourceKind> SOURCES = RouteKind.SOURCES.stream()
            .filter(kind -> !(kind instanceof PropertiesKind))
            .toList();

    static final List<RouteKind> KINDS = RouteKind.ALL.stream()
            .filter(kind -> !kind.name().equals(PropertiesKind.KIND))
            .toList();

    private RouteSchema() {}

    static String text() {
        ObjectNode schema = object().put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "Landfall routes")
                .put("type", "array");
        ObjectNode any = closed(schema.putObject("items"), "route").putObject("route");
        // A user's own route is plain Camel, which this schema leaves alone.
        any.putObject("if").withObject("/properties/from/properties/uri").put("pattern", "^kamelet:");
        any.withObject("/else/properties/from/properties/uri").put("pattern", "^direct:");
        ObjectNode route = any.putObject("then");
        ObjectNode members = closed(route, "id", "from");
        members.putObject("id").put("type", "string");
        members.putObject("description").put("type", "string");
        ObjectNode from = members.putObject("from");
        ObjectNode parts = closed(from, "uri", "parameters");
        ArrayNode uris = parts.putObject("uri").putArray("enum");
        parts.putObject("parameters").put("type", "object");
        ObjectNode to = parts.putObject("steps")
                .put("type", "array")
                .putObject("items")
                .putObject("properties")
                .putObject("to");
        ArrayNode targets = to.putArray("examples").add("direct:land");
        ObjectNode definitions = schema.putObject("definitions");
        for (RouteKind kind : KINDS) {
            uris.add("kamelet:" + kind.name());
            define(kind.name(), kind.options(), from, definitions);
        }
        RouteStepOptions.OPTIONS.forEach((name, options) -> {
            targets.addObject().put("uri", "kamelet:" + name).putObject("parameters");
            define(name, options, to, definitions);
        });
        // One definition to a line keeps a change readable.
        return schema.toString()
                        .replaceAll(",(?=\"(if|items|definitions|\\w+-\\w+)\":|\\{\"if\")", ",\n")
                        .replaceAll("(?=\"\\w+\":\\{\"description\")", "\n  ")
                + "\n";
    }

    private static void define(String kind, List<RouteOption> options, ObjectNode parent, ObjectNode definitions) {
        ObjectNode rule = parent.withArray("allOf").addObject();
        rule.putObject("if").put("type", "object").withObject("/properties/uri").put("const", "kamelet:" + kind);
        rule.withObject("/then/properties/parameters").put("$ref", "#/definitions/" + kind);
        ObjectNode properties = closed(definitions.putObject(kind));
        options.forEach(option ->
                describe(option, kind, properties.putObject(option.name()).put("description", option.description())));
    }

    /** Every value is read as text, so a number will do where text is wanted. */
    private static void describe(RouteOption option, String kind, ObjectNode json) {
        List<String> types = switch (option.form()) {
            case TEXT, SQL -> List.of("string", "number");
            case FLAG -> List.of("boolean");
            case NUMBER -> List.of("integer", "string");
            case TEXTS -> List.of("array", "string", "number");
            case PAIRS -> option.name().equals("paging") ? List.of("object", "string") : List.of("object");
            case LIST -> List.of("array", "object");
            case ENTRIES -> List.of("array", "string");
        };
        types.forEach(json.putArray("type")::add);
        option.choices().forEach(choice -> json.withArray("enum").add(choice));
        if (option.form() == RouteOption.Form.ENTRIES) {
            json.putObject("items")
                    .putArray("anyOf")
                    .add(object().put("type", "string"))
                    .addObject()
                    .put("$ref", "#/definitions/" + kind);
        }
    }

    /** Returns where its properties go. */
    private static ObjectNode closed(ObjectNode json, String... required) {
        json.put("type", "object").put("additionalProperties", false);
        Stream.of(required).forEach(name -> json.withArray("required").add(name));
        return json.putObject("properties");
    }

    private static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }
}
