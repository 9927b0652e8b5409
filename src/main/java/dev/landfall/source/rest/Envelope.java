package dev.landfall.source.rest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.landfall.util.Json;
import dev.landfall.util.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a JSON answer says besides its records. Arrays are passed over, so memory does not grow with the page. */
final class Envelope {
    static final Set<String> NOTHING = Set.of("", "0", "false", "null", "[]", "{}");

    private static final JsonFactory JSON = new JsonFactory();
    private static final int LONGEST_ERROR = 300;
    private static final int MOST_LISTED = 5;
    private static final Pattern FAILED = Pattern.compile("(?i)(success|ok)=false|status=(error|fail(ed|ure)?)");
    private static final Pattern ERROR_CODE = Pattern.compile("(?i)(status|(status_?|error_?)?code)=[45]\\d\\d");
    private static final Pattern REMARK =
            Pattern.compile("(?is)(message|msg|detail|reason)=(?!(ok|success(ful)?)?$).*");

    /** A member that reports an error, and what it says. */
    record Report(String name, String text) {}

    private final String recordsPath;
    private final Set<String> wanted;
    private final Map<String, String> values = new HashMap<>();
    private final Set<String> present = new HashSet<>();
    private final List<String> arrays = new ArrayList<>();
    private final MoreSigns signs = new MoreSigns();
    private boolean isObject;
    private boolean recordsAreNull;
    private @Nullable Report error;
    private @Nullable Report failedStatus;

    /** A sign that may as well be data, and so counts only on a page without records. */
    private @Nullable Report doubt;

    private @Nullable Report remark;
    private boolean hasRecords;
    private @Nullable String unusablePath;

    private Envelope(String recordsPath, Set<String> wanted) {
        this.recordsPath = recordsPath;
        this.wanted = wanted;
    }

    /**
     * Paths have dots between their names. One that leads into the records means the last of them.
     * Throws {@link JsonProcessingException} for what is not JSON.
     */
    static Envelope read(Path file, String recordsPath, Set<String> wanted) throws IOException {
        Envelope envelope = new Envelope(recordsPath, wanted);
        try (JsonParser json = JSON.createParser(file.toFile())) {
            JsonToken first = json.nextToken();
            if (first == null || !first.isStructStart()) {
                throw new JsonParseException(json, "no object or array");
            }
            envelope.isObject = first == JsonToken.START_OBJECT;
            if (envelope.isObject) {
                envelope.readMembers(json, "");
            } else if (recordsPath.isEmpty()) {
                envelope.readRecords(json, "");
            }
        }
        return envelope;
    }

    private void readMembers(JsonParser json, String prefix) throws IOException {
        boolean holdsRecords = leadsToRecords(prefix);
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            String path = prefix + name;
            JsonToken token = json.nextToken();
            if (wanted.stream().anyMatch(each -> (each + ".").startsWith(path + "."))) {
                present.add(path);
            }
            if (path.equalsIgnoreCase(recordsPath)) {
                recordsAreNull = token == JsonToken.VALUE_NULL;
                readRecords(json, path + ".");
            } else if (holdsRecords && name.matches("(?i)errors?") && !leadsToRecords(path + ".")) {
                noteError(name, json, prefix.isEmpty());
            } else if (token == JsonToken.START_OBJECT) {
                unusablePath = wanted.contains(path) ? path : unusablePath;
                readMembers(json, path + ".");
            } else if (token == JsonToken.START_ARRAY) {
                noteArray(path);
                json.skipChildren();
            } else if (token != JsonToken.VALUE_NULL) {
                noteValue(path, json.getText());
                signs.note(path, json.getText());
                if (holdsRecords) {
                    noteStatus(new Report(name, json.getText()), prefix.isEmpty());
                }
            }
        }
    }

    private boolean leadsToRecords(String prefix) {
        return Names.fold(recordsPath).startsWith(Names.fold(prefix));
    }

    private void readRecords(JsonParser json, String prefix) throws IOException {
        List<String> inside =
                wanted.stream().filter(path -> path.startsWith(prefix)).toList();
        if (json.currentToken() != JsonToken.START_ARRAY) {
            hasRecords = json.currentToken() == JsonToken.START_OBJECT;
            json.skipChildren();
            return;
        }
        while (json.nextToken() != JsonToken.END_ARRAY) {
            hasRecords = true;
            if (inside.isEmpty() || json.currentToken() != JsonToken.START_OBJECT) {
                json.skipChildren();
                continue;
            }
            inside.forEach(values::remove);
            readRecord(json, prefix);
            unusablePath = inside.stream()
                    .filter(path -> !values.containsKey(path))
                    .findFirst()
                    .orElse(null);
        }
    }

    private void readRecord(JsonParser json, String prefix) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (token == JsonToken.START_OBJECT) {
                readRecord(json, prefix + name + ".");
            } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                noteValue(prefix + name, json.getText());
            } else {
                json.skipChildren();
            }
        }
    }

    private void noteArray(String path) {
        if (arrays.size() < MOST_LISTED) {
            arrays.add(path);
        }
        wanted.stream().filter(each -> (each + ".").startsWith(path + ".")).forEach(each -> unusablePath = each);
    }

    private void noteError(String name, JsonParser json, boolean isOutermost) throws IOException {
        JsonStreamContext around =
                json.currentToken().isStructStart() ? json.getParsingContext().getParent() : json.getParsingContext();
        String text = Json.copy(json, LONGEST_ERROR * 100).orElse("too long to show");
        while (json.getParsingContext().getNestingDepth() > around.getNestingDepth()) {
            json.nextToken();
        }
        if (!NOTHING.contains(text.replace("\"", ""))) {
            error = isOutermost ? new Report(name, text) : error;
            doubt = new Report(name, text);
        }
    }

    private void noteValue(String path, String text) {
        if (wanted.contains(path) && !text.isEmpty()) {
            values.put(path, text);
        }
    }

    private void noteStatus(Report member, boolean isOutermost) {
        String pair = member.name + "=" + member.text;
        boolean saysFailed = FAILED.matcher(pair).matches();
        failedStatus = saysFailed && isOutermost ? member : failedStatus;
        doubt = saysFailed || ERROR_CODE.matcher(pair).matches() ? member : doubt;
        remark = REMARK.matcher(pair).matches() ? member : remark;
    }

    /** Empty if it is absent, null, false or empty. */
    Optional<String> value(String path) {
        return Optional.ofNullable(values.get(path)).filter(text -> !text.equals("false"));
    }

    /** Empty unless it is true or false. */
    Optional<Boolean> flag(String path) {
        return Optional.ofNullable(values.get(path))
                .filter(text -> text.matches("true|false"))
                .map(Boolean::valueOf);
    }

    /** Whether it has that member, be it null, on the way to a wanted one. */
    boolean has(String path) {
        return present.contains(path);
    }

    /** A wanted path that leads to an object, through an array, or to a last record that lacks it. */
    Optional<String> unusablePath() {
        return Optional.ofNullable(unusablePath);
    }

    boolean isObject() {
        return isObject;
    }

    /** The paths of the first arrays, other than the records. */
    List<String> arrays() {
        return arrays;
    }

    /** A filled member that is called {@code error} or {@code errors}. */
    Optional<Report> errorMember() {
        return Optional.ofNullable(error).map(Envelope::shortened);
    }

    /** Any sign of an error. Some APIs write null for no records, so that counts only along with a remark. */
    Optional<Report> error() {
        return Optional.ofNullable(error)
                .or(() -> Optional.ofNullable(failedStatus))
                .or(() -> Optional.ofNullable(doubt).filter(any -> !hasRecords))
                .or(() -> Optional.ofNullable(remark).filter(any -> recordsAreNull))
                .map(Envelope::shortened);
    }

    private static Report shortened(Report report) {
        return report.text.length() > LONGEST_ERROR
                ? new Report(report.name, report.text.substring(0, LONGEST_ERROR) + "...")
                : report;
    }

    MoreSigns signs() {
        return signs;
    }
}
