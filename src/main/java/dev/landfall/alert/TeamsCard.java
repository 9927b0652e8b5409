package dev.landfall.alert;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.util.Json;
import dev.landfall.util.Secret;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Builds the Adaptive Card that a Teams workflow posts. */
public final class TeamsCard {
    /** Below Teams' 28 KB, with room for what the workflow adds. */
    private static final int MOST_BYTES = 24_000;

    private static final int LONGEST_ERROR = 3000;
    private static final int MOST_ERRORS = 8;
    private static final int LONGEST_FACT = 200;

    private TeamsCard() {}

    public static byte[] of(AlertMessage alert) {
        int maxChars = LONGEST_ERROR;
        byte[] card = of(alert, maxChars);
        while (card.length > MOST_BYTES) {
            maxChars /= 2;
            card = of(alert, maxChars);
        }
        return card;
    }

    /** {@code maxChars} is how many characters each error and each list of tables may take. */
    private static byte[] of(AlertMessage alert, int maxChars) {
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
        run(paragraph(body), "Landfall: " + headline(alert))
                .put("weight", "Bolder")
                .put("size", "Medium")
                .put(
                        "color",
                        !alert.failed().isEmpty()
                                ? "Attention"
                                : alert.notices().isEmpty() ? "Good" : "Warning");
        Map<String, List<AlertMessage.Failed>> byError = alert.failed().stream()
                .collect(groupingBy(AlertMessage.Failed::error, LinkedHashMap::new, Collectors.toList()));
        byError.values().stream().limit(MOST_ERRORS).forEach(alike -> {
            AlertMessage.Failed first = alike.get(0);
            run(paragraph(body), cut(first.error(), maxChars));
            if (alert.failed().size() > 1) {
                fact(
                        body,
                        "Tables",
                        list(alike.stream().map(AlertMessage.Failed::table).toList(), maxChars));
            }
            if (alike.size() == 1) {
                fact(body, "Watermark", cut(first.window(), Math.min(maxChars, LONGEST_FACT)));
            }
            fact(body, "Run", first.runId() + ", failing since " + first.since().truncatedTo(ChronoUnit.SECONDS));
        });
        List<String> others = byError.values().stream()
                .skip(MOST_ERRORS)
                .flatMap(List::stream)
                .map(AlertMessage.Failed::table)
                .toList();
        if (!others.isEmpty()) {
            fact(body, "With other errors, which landfall status shows", list(others, maxChars));
        }
        if (!alert.recovered().isEmpty()) {
            fact(body, "Recovered", list(alert.recovered(), maxChars));
        }
        alert.notices().stream()
                .limit(MOST_ERRORS)
                .forEach(notice -> fact(
                        body, cut(notice.table(), Math.min(maxChars, LONGEST_FACT)), cut(notice.text(), maxChars)));
        if (alert.notices().size() > MOST_ERRORS) {
            fact(
                    body,
                    "With other news, which landfall history shows",
                    list(
                            alert.notices().stream()
                                    .skip(MOST_ERRORS)
                                    .map(AlertMessage.Notice::table)
                                    .distinct()
                                    .toList(),
                            maxChars));
        }
        fact(body, "Pipeline", alert.pipeline());
        return Json.bytes(message);
    }

    private static String headline(AlertMessage alert) {
        String failed =
                subject(alert.failed().stream().map(AlertMessage.Failed::table).toList())
                        + (alert.reminder() ? " still failing" : " failed");
        String recovered = subject(alert.recovered()) + " recovered";
        if (alert.failed().isEmpty()) {
            return alert.recovered().isEmpty()
                    ? "news of "
                            + subject(alert.notices().stream()
                                    .map(AlertMessage.Notice::table)
                                    .distinct()
                                    .toList())
                    : recovered;
        }
        return alert.recovered().isEmpty() ? failed : failed + "; " + recovered;
    }

    private static String subject(List<String> tables) {
        return tables.size() == 1 ? cut(tables.get(0), LONGEST_FACT) : tables.size() + " tables";
    }

    private static String list(List<String> tables, int maxChars) {
        StringJoiner names = new StringJoiner(", ");
        int shown = 0;
        while (shown < tables.size() && names.length() + tables.get(shown).length() <= maxChars) {
            names.add(tables.get(shown++));
        }
        return shown == tables.size()
                ? names.toString()
                : names.add("and " + (tables.size() - shown) + " more").toString();
    }

    private static void fact(ArrayNode body, String name, String value) {
        ArrayNode inlines = paragraph(body);
        run(inlines, name + ": ").put("isSubtle", true);
        run(inlines, value);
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
