package dev.landfall.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.Secret;
import dev.landfall.util.http.Response;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Reads bodies, and what services say of their errors. */
public final class ResponseBodies {
    private static final int LARGEST_SMALL_BODY = 256 * 1024;
    private static final int LONGEST_TEXT = 400;
    private static final Pattern XML_MESSAGE =
            Pattern.compile("<(?:\\w+:)?message[^>]*>([^<]+)<", Pattern.CASE_INSENSITIVE);

    /** A token takes up to 70 bytes in a tree, however short its text, so a limit in bytes does not protect the heap. */
    private static final int MOST_TOKENS = 2_000_000;

    /** Reads a service's JSON into memory, with its numbers exact. */
    public static final ObjectReader TREES = Json.MAPPER
            .reader()
            .with(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(MOST_TOKENS)
                            .build())
                    .build())
            .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private ResponseBodies() {}

    /** The limit holds on both sides of gzip, which can make much of little, or nothing of an endless stream. */
    static InputStream body(Response response, HttpSettings settings) throws IOException {
        long limit = settings.maxResponseBytes();
        String limitMessage =
                "Connection '%s' sent an answer of over %d bytes. Lower pageSize, or raise landfall.connections.%1$s.max-response-bytes."
                        .formatted(settings.name(), limit);
        InputStream sent = new LimitedInputStream(response.body(), limit, limitMessage);
        if (!response.isGzip()) {
            return sent;
        }
        // Java 17 looks for a further gzip member, and so reaches the end of the body, only if bytes are available.
        InputStream toItsEnd = new FilterInputStream(sent) {
            @Override
            public int available() {
                return 1;
            }
        };
        try {
            return new LimitedInputStream(new GZIPInputStream(toItsEnd, 32 * 1024), limit, limitMessage);
        } catch (IOException | Failure e) {
            response.close();
            throw e;
        }
    }

    /** Only its beginning, since the status says what matters. */
    static String errorBody(Response response, HttpSettings settings) throws IOException {
        try (InputStream in = body(response, settings)) {
            return new String(in.readNBytes(LARGEST_SMALL_BODY), UTF_8);
        }
    }

    /** Whole or not at all: the beginning of one would be quoted in a message, token included. */
    static String tokenBody(Response response, HttpSettings settings) throws IOException {
        String limitMessage =
                "Connection '%s' got a token answer of over 256 KiB. Check the sign-in of landfall.connections.%1$s."
                        .formatted(settings.name());
        try (InputStream in = new LimitedInputStream(body(response, settings), LARGEST_SMALL_BODY, limitMessage)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    public static JsonNode json(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (IOException e) {
            return Json.MAPPER.missingNode();
        }
    }

    /** In brackets after a space, or empty. It knows OData, OAuth, Salesforce, Infor, XML and plain text, and ignores HTML. */
    public static String errorText(String body) {
        JsonNode whole = json(body);
        JsonNode json = whole.isArray() ? whole.path(0) : whole;
        Matcher xml = XML_MESSAGE.matcher(body);
        String other = xml.find() ? xml.group(1) : body.replaceFirst("(?s)^\\s*<.*", "");
        String text = Stream.of(
                        "/error/message/value",
                        "/error/message",
                        "/error_description",
                        "/error",
                        "/message",
                        "/messages/0/message",
                        "/localizedMessage")
                .map(path -> json.at(path).asText(""))
                .filter(found -> !found.isBlank())
                .findFirst()
                .orElse(other);
        String code = json.path("errorCode").asText("");
        String line = Secret.redact(code.isEmpty() ? text : code + ": " + text)
                .strip()
                .replaceAll("\\s+", " ");
        return line.isEmpty() ? "" : " (" + line.substring(0, Math.min(line.length(), LONGEST_TEXT)) + ")";
    }

    public static boolean isTransient(int status) {
        return status == 408 || status == 429 || (status >= 502 && status <= 504);
    }
}
