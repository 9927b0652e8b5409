package dev.landfall.source.rest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.landfall.util.Json;
import dev.landfall.util.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a JSON answer says besides its records. Arrays are passed over, so memory does not grow with the page. */
final class Envelope {

    private static final JsonFactory JSON = new JsonFactory();
    private static final int LONGEST_ERROR = 300;
    private static final int MOST_LISTED = 5;
    private static final Pattern SAYS_MORE = Pattern.compile(
            "(?i)(.*\\.)?(has_?more|has_?next(_?page)?|more_?(results|records)?|next(_?(page|records|link|url|cursor|offset|token))*(\\.(href|link|after))?)");
    private static final Set<String> NOTHING = Set.of("", "0", "false", "null", "[]", "{}");

    private final String recordsPath;
    private final Set<String> wanted;
    private final Map<String, String> values = new HashMap<>();
    private final List<String> arrays = new ArrayList<>();
    private boolean isObject;
    private @Nullable String error;
    private @Nullable String saysMore;

    private Envelope(String recordsPath, Set<String> wanted) {
        this.recordsPath = recordsPath;
        this.wanted = wanted;
    }

    /** Paths have dots between their names. Throws {@link JsonProcessingException} for what is not JSON. */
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
            }
        }
        return envelope;
    }

    private void readMembers(JsonParser json, String prefix) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            String path = prefix + name;
            JsonToken token = json.nextToken();
            if (path.equalsIgnoreCase(recordsPath)) {
                json.skipChildren();
            } else if (path.matches("(?i)errors?") && !Names.fold(recordsPath).startsWith(Names.fold(path) + ".")) {
                noteError(name, json);
            } else if (token == JsonToken.START_OBJECT) {
                readMembers(json, path + ".");
            } else if (token == JsonToken.START_ARRAY) {
                if (arrays.size() < MOST_LISTED) {
                    arrays.add(path);
                }
                json.skipChildren();
            } else if (token != JsonToken.VALUE_NULL) {
                noteValue(path, json.getText());
            }
        }
    }

    private void noteError(String name, JsonParser json) throws IOException {
        JsonStreamContext around =
                json.currentToken().isStructStart() ? json.getParsingContext().getParent() : json.getParsingContext();
        String text = Json.copy(json, LONGEST_ERROR * 100).orElse("too long to show");
        while (json.getParsingContext().getNestingDepth() > around.getNestingDepth()) {
            json.nextToken();
        }
        if (!NOTHING.contains(text.replace("\"", ""))) {
            error = name + ": " + (text.length() > LONGEST_ERROR ? text.substring(0, LONGEST_ERROR) + "..." : text);
        }
    }

    private void noteValue(String path, String text) {
        if (wanted.contains(path) && !text.isEmpty()) {
            values.put(path, text);
        }
        if (error == null && (path + "=" + text).matches("(?i)(success|ok)=false|status=(error|fail(ed|ure)?)")) {
            error = path + ": " + text;
        }
        if (saysMore == null
                && !NOTHING.contains(text)
                && SAYS_MORE.matcher(path).matches()) {
            saysMore = path;
        }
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

    boolean isObject() {
        return isObject;
    }

    /** The paths of the first arrays, other than the records. */
    List<String> arrays() {
        return arrays;
    }

    Optional<String> error() {
        return Optional.ofNullable(error);
    }

    /** The path of a member that, by its name, says that there is another page. */
    Optional<String> saysMore() {
        return Optional.ofNullable(saysMore);
    }
}
