package dev.landfall.source.camel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdSerializer;
import dev.landfall.data.RouteCaller;
import dev.landfall.source.file.format.FileDialect;
import dev.landfall.source.file.format.Format;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.ContentType;
import org.jspecify.annotations.Nullable;

/** Writes what a route has left in the body to a file. */
final class PageBodies {

    /** JDBC's dates and times are clock readings, which Jackson would move by this machine's zone. */
    private static final ObjectWriter ROWS = Json.MAPPER
            .copy()
            .registerModule(new SimpleModule()
                    .addSerializer(Timestamp.class, as(Timestamp.class, PageBodies::inUtc))
                    .addSerializer(Date.class, as(Date.class, date -> requireGregorian(date.toLocalDate())))
                    .addSerializer(Time.class, as(Time.class, PageBodies::refuse)))
            .disable(SerializationFeature.INDENT_OUTPUT)
            .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
            .writer();

    private static final int FIRST_GREGORIAN_YEAR = 1583;
    private static final Pattern MARKUP =
            Pattern.compile("(?i)[\\s\\uFEFF]*<(!doctype|!--|\\?xml|html|head|body|script|meta)\\b");

    private PageBodies() {}

    /** In any other zone, nothing tells a clock reading from an instant that the driver has moved. */
    private static LocalDateTime inUtc(Timestamp time) {
        if (!ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC)) {
            throw new Failure(
                    "The route gives a time from JDBC, which this machine's zone (%s) may have moved. Run with TZ=UTC, or select the time as text."
                            .formatted(ZoneId.systemDefault()));
        }
        LocalDateTime clock = time.toLocalDateTime();
        requireGregorian(clock.toLocalDate());
        return clock;
    }

    private static LocalDate requireGregorian(LocalDate date) {
        if (date.getYear() < FIRST_GREGORIAN_YEAR) {
            throw new Failure(
                    "The route gives a date before 1583, which JDBC may have moved to another calendar. Select it as text.");
        }
        return date;
    }

    private static Object refuse(Time time) {
        throw new Failure(
                "The route gives a time of day from JDBC, which drops fractions of a second. Select it as text.");
    }

    private static <T> JsonSerializer<T> as(Class<T> type, Function<T, Object> convert) {
        return new StdSerializer<>(type) {
            @Override
            public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                provider.defaultSerializeValue(convert.apply(value), out);
            }
        };
    }

    /** Returns the file's encoding, if that is known. */
    static @Nullable Charset write(RouteCaller.Answer answer, Path file, String name, FileDialect dialect) {
        Object body = answer.body();
        Format format = dialect.format();
        boolean isRows = body instanceof Map || body instanceof Collection || body instanceof Iterator;
        try {
            if (body instanceof String text) {
                Files.writeString(file, text);
            } else if (body instanceof InputStream bytes) {
                try (bytes) {
                    Files.copy(bytes, file);
                }
            } else if (isRows && format != Format.CSV && format != Format.TSV) {
                ROWS.writeValue(file.toFile(), body);
            } else {
                throw new Failure(
                        "%s is %s. Leave text in the route's format in the body, or a list of maps without a format."
                                .formatted(
                                        name,
                                        body == null
                                                ? "missing"
                                                : "a " + body.getClass().getSimpleName()));
            }
            refuseWebPage(file, name);
            return body instanceof InputStream ? encodingOf(answer, dialect) : UTF_8;
        } catch (JsonProcessingException e) {
            throw Failure.in(e)
                    .orElseGet(() -> new Failure(
                            "%s has a value that cannot be written as JSON. Convert it to text in the route."
                                    .formatted(name),
                            e));
        } catch (IOException e) {
            throw Failure.transientFailure(
                    "%s cannot be read to its end: %s. Run again.".formatted(name, Failure.reason(e)), e);
        }
    }

    private static @Nullable Charset encodingOf(RouteCaller.Answer answer, FileDialect dialect) {
        return Optional.ofNullable(dialect.encoding())
                .or(() -> answer.header("Content-Type")
                        .map(ContentType::parseLenient)
                        .map(ContentType::getCharset))
                .orElse(null);
    }

    /** Any text passes for CSV. The header Content-Type is no guide, since it outlives a step that converts the body. */
    private static void refuseWebPage(Path file, String name) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            if (MARKUP.matcher(new String(in.readNBytes(256), UTF_8)).lookingAt()) {
                throw new Failure(
                        name
                                + " is a web page or XML, which is usually a login page. Check the route's address and sign-in.");
            }
        }
    }
}
