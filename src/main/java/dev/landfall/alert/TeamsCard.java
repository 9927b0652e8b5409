package dev.landfall.alert;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.table.Json;
import dev.landfall.table.Secret;

/** Builds the Adaptive Card that a Teams workflow posts. */
public final class TeamsCard {
    /** Even if every character needs a six-byte escape, the card stays below Teams' 28 KB. */
    private static final int LONGEST_ERROR = 3000;

    private static final int LONGEST_FACT = 200;

    private TeamsCard() {}

    public static byte[] of(Alert alert) {
        ObjectNode message = Json.MAPPER.createObjectNode().put("type", "message");
        ObjectNode attachment = message.putArray("attachments")
                .addObject()
                .put("contentType", "application/vnd.microsoft.card.adaptive")
                .putNull("contentUrl");
        ArrayNode body = attachment
                .putObject("content")
                .put("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
                .put("type", "AdaptiveCard")
                .put("version", "1.4")
                .putArray("body");
        run(paragraph(body), "Landfall: " + cut(alert.table(), LONGEST_FACT) + " failed")
                .put("weight", "Bolder")
                .put("size", "Medium")
                .put("color", "Attention");
        run(paragraph(body), cut(alert.error(), LONGEST_ERROR));
        fact(body, "Pipeline", alert.pipeline());
        fact(body, "Watermark", alert.window());
        fact(body, "Run", alert.runId());
        return Json.bytes(message);
    }

    private static void fact(ArrayNode body, String name, String value) {
        ArrayNode inlines = paragraph(body);
        run(inlines, name + ": ").put("isSubtle", true);
        run(inlines, cut(value, LONGEST_FACT));
    }

    /** Not a TextBlock or FactSet, which would render an error's text as Markdown, links included. */
    private static ArrayNode paragraph(ArrayNode body) {
        return body.addObject().put("type", "RichTextBlock").putArray("inlines");
    }

    /** Even a TextRun expands DATE and TIME in double braces, so a zero-width space goes between the braces. */
    private static ObjectNode run(ArrayNode inlines, String text) {
        return inlines.addObject()
                .put("type", "TextRun")
                .put("text", text.replaceAll("\\{\\{(?=DATE|TIME)", "{\u200B{"));
    }

    private static String cut(String text, int length) {
        String clean = Secret.redact(text);
        return clean.codePointCount(0, clean.length()) <= length
                ? clean
                : clean.substring(0, clean.offsetByCodePoints(0, length)) + "...";
    }
}
