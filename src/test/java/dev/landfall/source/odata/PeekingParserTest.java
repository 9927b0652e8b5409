package dev.landfall.source.odata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Json;
import dev.landfall.table.Names;
import dev.landfall.table.ValueWriter;
import dev.landfall.table.Values;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Peeking must give what Jackson alone gives, and refuse what it refuses, wherever a read ends. */
class PeekingParserTest {
    private static final List<String> VALUES = List.of(
            "0",
            "-0.5",
            "12345678901234567890",
            "1e3",
            "true",
            "false",
            "null",
            "\"\"",
            "\"plain text, {at} length\"",
            "\"a\\\"b\"",
            "\"é\"",
            "\"\\u0041\"",
            "{\"a\":1}",
            "[1,\"x\"]");
    private static final String SPOILERS = "\",:{}0.-e \n\t\\\0tx";
    private static final List<String> NAMES = List.of("a", "b\"é", "@odata.etag");

    /** Every member of every row but the last name's value, which is left unread as an annotation's is. */
    private static List<String> read(JsonParser json, AtomicInteger peeked) {
        List<String> members = new ArrayList<>();
        try (json) {
            json.nextToken();
            while (json.nextToken() == JsonToken.START_OBJECT) {
                for (int index = 0; member(json, NAMES.get(index % NAMES.size()), members, peeked); ) {
                    index++;
                }
            }
            return members;
        } catch (IOException e) {
            return List.of("refused");
        }
    }

    private static boolean member(JsonParser json, String expected, List<String> members, AtomicInteger peeked)
            throws IOException {
        String name = expected;
        String value = json instanceof PeekingParser able ? peek(able, expected) : null;
        if (value != null) {
            peeked.incrementAndGet();
        } else if (json.nextToken() == JsonToken.FIELD_NAME) {
            name = json.currentName();
            json.nextToken();
            value = name.startsWith("@") ? "" : json.getText();
            json.skipChildren();
        } else {
            return false;
        }
        members.add(name + "=" + (name.startsWith("@") ? "" : value));
        return true;
    }

    private static String peek(PeekingParser json, String name) throws IOException {
        PeekingParser.Peek kind = json.peek(PeekingParser.label(name));
        if (kind == PeekingParser.Peek.NOT_PLAIN) {
            return null;
        }
        ValueWriter text = new ValueWriter(ColumnType.STRING);
        if (kind == PeekingParser.Peek.TEXT) {
            json.putText(true, text);
        } else {
            text.putString(Names.fold(kind.name()));
        }
        json.take();
        return Values.string(text.vector(), 0);
    }

    private static byte[] body(Random random) {
        String space = List.of("", "", " ", "\r\n\t").get(random.nextInt(4));
        StringBuilder text = new StringBuilder(Stream.generate(() -> NAMES.stream()
                        .filter(any -> random.nextInt(10) > 0)
                        .map(name -> space + Json.text(name) + ":" + space + VALUES.get(random.nextInt(VALUES.size())))
                        .collect(joining(",", "{", space + "}")))
                .limit(3)
                .collect(joining(",", "[", "]")));
        if (random.nextBoolean()) {
            int at = 2 + random.nextInt(text.length() - 2);
            int pick = random.nextInt(SPOILERS.length());
            text.replace(at, at + random.nextInt(2), SPOILERS.substring(pick, pick + random.nextInt(2)));
        }
        return text.toString().getBytes(UTF_8);
    }

    private static InputStream inPieces(byte[] body, int most) {
        return new ByteArrayInputStream(body) {
            @Override
            public int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, most));
            }
        };
    }

    @Test
    void agreesWithJackson() throws IOException {
        Random random = new Random(1);
        JsonFactory jackson = new JsonFactory();
        AtomicInteger peeked = new AtomicInteger();
        for (int round = 0; round < 30_000; round++) {
            byte[] body = body(random);
            assertThat(read(PeekingParser.open(inPieces(body, 1 + random.nextInt(200))), peeked))
                    .as("%s", new String(body, UTF_8))
                    .isEqualTo(read(jackson.createParser(body), peeked));
        }
        assertThat(peeked).hasValueGreaterThan(30_000);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8,true", "UTF-16LE,true", "UTF-16LE,false", "UTF-16BE,false"})
    void readsOtherBeginnings(Charset encoding, boolean marked) throws IOException {
        byte[] body = ((marked ? "\uFEFF" : "") + "[{\"a\":\"é\"}]").getBytes(encoding);
        assertThat(read(PeekingParser.open(new ByteArrayInputStream(body)), new AtomicInteger()))
                .containsExactly("a=é");
    }
}
