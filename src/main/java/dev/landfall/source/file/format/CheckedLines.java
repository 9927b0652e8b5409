package dev.landfall.source.file.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.landfall.util.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/** JSON Lines in which each line that is not JSON has become a JSON string, so that a parser can go on after it. */
final class CheckedLines extends Reader {

    private final BufferedReader text;
    private final JsonFactory json;
    private final StringBuilder read = new StringBuilder();
    private String line = "";
    private int position;
    private long number;

    CheckedLines(Reader text, JsonFactory json) {
        this.text = new BufferedReader(text);
        this.json = json;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        if (position == line.length() && !nextLine()) {
            return -1;
        }
        int count = Math.min(length, line.length() - position);
        line.getChars(position, position + count, into, offset);
        position += count;
        return count;
    }

    /** Not by readLine, which knows no limit. */
    private boolean nextLine() throws IOException {
        read.setLength(0);
        number++;
        int next = text.read();
        for (; next >= 0 && next != '\n'; next = text.read()) {
            if (read.append((char) next).length() > Limits.RECORD_BYTES) {
                throw Limits.longRecord(number);
            }
        }
        String found = read.toString();
        line = (isJson(found) ? found : Json.text(found.strip())) + "\n";
        position = 0;
        return next >= 0 || !found.isEmpty();
    }

    private boolean isJson(String candidate) throws IOException {
        try (JsonParser parser = json.createParser(candidate)) {
            while (parser.nextToken() != null) {
                parser.skipChildren();
            }
            return true;
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
