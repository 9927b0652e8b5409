package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.landfall.util.Formats;
import dev.landfall.util.TextFile;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Objects that stand alone, one after another, in an array, or at a path within any of those. */
final class JsonRecords implements Records {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .maxStringLength(Limits.RECORD_BYTES)
                    .build())
            .build();

    private final JsonParser json;
    private final List<String> path;
    private final JsonMembers members;
    private final boolean passesBadLines;

    /** How many steps of the path have been taken. */
    private int depth;

    private boolean pathFound;
    private boolean pathEverFound;
    private long withoutPath;
    private long firstWithoutPath;
    private boolean inLines;

    /** Where the outermost object began that is being read, or 0. */
    private long openLine;

    /** {@code inLines} says that each outermost object has one line. */
    JsonRecords(TextFile text, List<String> path, boolean inLines, boolean quarantines, JsonMembers members)
            throws IOException {
        this.passesBadLines = inLines && quarantines;
        this.members = members;
        this.inLines = inLines;
        // Jackson decodes UTF-8 faster than a reader does.
        this.json = passesBadLines
                ? JSON.createParser(new CheckedLines(text.open(), JSON))
                : text.encoding().equals(UTF_8)
                        ? JSON.createParser(text.path().toFile())
                        : JSON.createParser(text.open());
        this.path = path;
    }

    @Override
    public @Nullable Cells next() throws IOException {
        try {
            if (members.hasMoreRows()) {
                return members.nextRow();
            } else if (toRecord()) {
                return json.currentToken() == JsonToken.START_OBJECT
                        ? members.read(json)
                        : Cells.broken(
                                new BadFileException(
                                        json.currentTokenLocation().getLineNr(),
                                        "The line is not a whole JSON object. Mend it."),
                                json.getText());
            }
            members.requireExplodedArray();
            return null;
        } catch (StreamConstraintsException e) {
            throw new BadFileException(
                    line(), "A value is nested over 100 deep, or is too long. Mend it where the file is made.");
        } catch (JsonProcessingException e) {
            if (String.valueOf(e.getOriginalMessage()).startsWith("Invalid UTF-8")) {
                throw new CharacterCodingException();
            }
            // A parser meets a line that is cut short only on a later one.
            boolean endsInText = String.valueOf(e.getOriginalMessage()).matches("(?s).*CTRL-CHAR, code 1[03]\\).*");
            if (inLines
                    && openLine > 0
                    && (line() > openLine || endsInText)
                    && !json.getParsingContext().inRoot()) {
                throw new BadFileException(
                        openLine, "The record that starts here is cut off, or is not valid JSON. Mend it.");
            }
            boolean cutOff = e instanceof JsonEOFException
                    || String.valueOf(e.getOriginalMessage()).contains("end-of-input");
            String problem = cutOff
                    ? "The JSON is cut off. Supply all of it."
                    : "This is not valid JSON, which has no NaN, Infinity, comments, trailing commas or text around it. Mend the file.";
            throw new BadFileException(line(), problem)
                    .in(Integer.toString(json.currentLocation().getColumnNr()));
        }
    }

    private long line() {
        return json.currentLocation().getLineNr();
    }

    private boolean toRecord() throws IOException {
        boolean emptyArray = false;
        for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
            emptyArray &= token == JsonToken.END_ARRAY;
            if (token.isStructStart() && json.getParsingContext().getParent().inRoot()) {
                long line = json.currentTokenLocation().getLineNr();
                inLines |= openLine > 0 && line == openLine + 1;
                openLine = token == JsonToken.START_OBJECT ? line : 0;
            }
            if ((token == JsonToken.START_OBJECT && depth == path.size())
                    || (passesBadLines
                            && token.isScalarValue()
                            && token != JsonToken.VALUE_NULL
                            && json.getParsingContext().inRoot())) {
                return true;
            } else if (token == JsonToken.FIELD_NAME) {
                // A member of an object on the way. Those that are open above it say how far along the path it is.
                depth = openObjects() - 1;
                boolean onPath = json.currentName().equalsIgnoreCase(path.get(depth));

                JsonToken value = json.nextToken();
                if (onPath) {
                    pathFound |= ++depth == path.size();
                    pathEverFound |= pathFound;
                    if (value == JsonToken.START_OBJECT && depth == path.size()) {
                        return true;
                    }
                    requireStructure(value);
                    emptyArray = value == JsonToken.START_ARRAY;
                } else {
                    json.skipChildren();
                }
            } else if (token == JsonToken.END_OBJECT) {
                depth = openObjects();
                if (depth == 0 && !pathFound && withoutPath++ == 0) {
                    firstWithoutPath = line();
                }
                pathFound &= depth > 0;
            } else if (token == JsonToken.END_ARRAY && depth > 0 && emptyArray) {
                pathFound = true;
                pathEverFound = true;
            } else {
                requireStructure(token);
            }
        }
        if (withoutPath > 0 && !pathEverFound) {
            throw new BadFileException(
                    "It has nothing at recordsPath " + String.join(".", path) + ". Mend it, or the option.");
        }
        return false;
    }

    private int openObjects() {
        int open = 0;
        for (JsonStreamContext at = json.getParsingContext(); at != null; at = at.getParent()) {
            open += at.inObject() ? 1 : 0;
        }
        return open;
    }

    private void requireStructure(JsonToken token) throws IOException {
        if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
            throw new BadFileException(line(), "A record must be a JSON object. Check recordsPath.")
                    .holding(json.getText());
        }
    }

    @Override
    public List<String> names() {
        return members.names();
    }

    @Override
    public List<String> guesses() {
        return withoutPath == 0
                ? List.of()
                : List.of("%s had nothing at recordsPath, the first of them ending in line %d"
                        .formatted(Formats.count(withoutPath, "object"), firstWithoutPath));
    }

    @Override
    public boolean mayGrow() {
        return true;
    }

    @Override
    public void close() throws IOException {
        json.close();
    }
}
