package dev.landfall.source.file.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.landfall.util.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * JSON Lines in which each record that is broken has become a JSON string, so that a parser can go on after it. A record may run
 * over several lines, none of which must be taken for a record of its own.
 */
final class CheckedLines extends Reader {

    private final BufferedReader text;
    private final JsonFactory json;
    private final StringBuilder buffer = new StringBuilder();
    private @Nullable String unread;
    private Reader checked = Reader.nullReader();
    private long number;

    CheckedLines(Reader text, JsonFactory json) {
        this.text = new BufferedReader(text);
        this.json = json;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        int count = checked.read(into, offset, length);
        String first = count < 0 ? nextLine() : null;
        if (first == null) {
            return count;
        }
        checked = new StringReader(check(first));
        return checked.read(into, offset, length);
    }

    private String check(String first) throws IOException {
        RecordLines record = new RecordLines(first);
        if (record.isSound()) {
            return String.join("", record.lines);
        }
        List<String> lines = record.lines;
        if (lines.size() > 1 && !record.hasEnded) {
            // The line at which it broke may begin the next record.
            unread = lines.remove(lines.size() - 1);
            number--;
        }
        if (lines.size() > 2) {
            throw new BadFileException(
                    number - lines.size() + 1,
                    "The record that starts here runs over several lines, and is not valid JSON. Mend it.");
        }
        return Json.text(String.join("", lines).strip()) + "\n".repeat(lines.size());
    }

    /** With its line break. Not by readLine, which knows no limit. */
    private @Nullable String nextLine() throws IOException {
        String line = unread;
        unread = null;
        if (line == null) {
            buffer.setLength(0);
            int next = text.read();
            for (; next >= 0 && next != '\n'; next = text.read()) {
                if (buffer.append((char) next).length() > Limits.RECORD_BYTES) {
                    throw Limits.longRecord(number + 1);
                }
            }
            line = next < 0 && buffer.isEmpty() ? null : buffer.append('\n').toString();
        }
        number += line == null ? 0 : 1;
        return line;
    }

    /** Gives a parser one line, and more only while it is within a value. */
    private final class RecordLines extends Reader {

        final List<String> lines = new ArrayList<>();
        boolean hasEnded;
        private Reader current;
        private boolean isWithinValue;
        private long characters;

        RecordLines(String first) {
            lines.add(first);
            current = new StringReader(first);
        }

        /** Whether it has only objects, alone or in arrays. */
        boolean isSound() throws IOException {
            try (JsonParser parser = json.createParser(this).enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)) {
                for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                    isWithinValue = true;
                    if (token == JsonToken.START_OBJECT) {
                        parser.skipChildren();
                    } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                        return false;
                    }
                    isWithinValue = !parser.getParsingContext().inRoot();
                }
                return true;
            } catch (JsonProcessingException e) {
                return false;
            }
        }

        @Override
        public int read(char[] into, int offset, int length) throws IOException {
            int count = current.read(into, offset, length);
            if (count >= 0 || !isWithinValue) {
                return count;
            }
            String line = nextLine();
            hasEnded = line == null;
            if (line == null) {
                return -1;
            }
            characters += line.length();
            if (characters > Limits.RECORD_BYTES) {
                throw Limits.longRecord(number - lines.size());
            }
            lines.add(line);
            current = new StringReader(line);
            return current.read(into, offset, length);
        }

        @Override
        public void close() {}
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
