package dev.landfall.target.delta.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Schema;
import dev.landfall.data.Times;
import dev.landfall.parquet.ParquetReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The statistics of one data file, by which readers skip it. */
public record FileStats(JsonNode json) {
    /** As many as Spark describes. Keys are described wherever they stand. */
    private static final int MOST_COLUMNS = 32;

    /** Some readers take a decimal bound through a double, and would skip files wrongly by a longer one. */
    private static final int DOUBLE_DIGITS = 15;

    private static final String TAG = "landfall.stats";
    private static final String UNBOUNDED = "unbounded";
    private static final String LAST_TIME = "9999-12-31T23:59:59.999999Z";
    private static final DateTimeFormatter MILLIS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** Decimals keep their digits, and are written without an exponent. */
    private static final ObjectMapper EXACT = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();

    public static FileStats of(AddFile file) {
        return of(Optional.ofNullable(file.tags()).map(tags -> tags.get(TAG)).orElse(file.stats()));
    }

    /** Statistics are optional, so ones that cannot be read count as none. */
    private static FileStats of(@Nullable String stats) {
        try {
            return new FileStats(EXACT.readTree(requireNonNullElse(stats, "{}")));
        } catch (JsonProcessingException e) {
            return new FileStats(EXACT.createObjectNode());
        }
    }

    public static FileStats describe(ParquetReader file, Schema schema) {
        ObjectNode stats = EXACT.createObjectNode().put("numRecords", file.rows());
        ObjectNode least = stats.putObject("minValues");
        ObjectNode greatest = stats.putObject("maxValues");
        ObjectNode nulls = stats.putObject("nullCount");
        for (int index = 0; index < schema.columns().size(); index++) {
            Column column = schema.columns().get(index);
            if (index < MOST_COLUMNS || schema.keys().contains(column.name())) {
                ParquetReader.ColumnStatistics found = file.statistics(column.name());
                nulls.put(column.name(), found.nulls());
                Optional<JsonNode> low = bound(column.type(), found.least(), false);
                Optional<JsonNode> high = bound(column.type(), found.greatest(), true);
                if (low.isPresent() && high.isPresent()) {
                    least.set(column.name(), low.get());
                    greatest.set(column.name(), high.get());
                } else if (column.type().kind() != ColumnType.Kind.BINARY && found.nulls() < file.rows()) {
                    stats.put(UNBOUNDED, true);
                }
            }
        }
        return new FileStats(stats);
    }

    /** None for binary, whose order engines disagree on, and for what JSON or the type cannot hold. Others are rounded outwards. */
    private static Optional<JsonNode> bound(ColumnType type, @Nullable Object value, boolean upper) {
        if (value == null) {
            return Optional.empty();
        }
        JsonNodeFactory json = EXACT.getNodeFactory();
        return Optional.ofNullable(
                switch (type.kind()) {
                    case INT, LONG -> json.numberNode(((Number) value).longValue());
                    case DECIMAL -> {
                        BigDecimal number = new BigDecimal(new BigInteger((byte[]) value), type.scale())
                                .round(new MathContext(
                                        DOUBLE_DIGITS, upper ? RoundingMode.CEILING : RoundingMode.FLOOR))
                                .setScale(type.scale());
                        yield number.precision() <= type.precision() ? json.numberNode(number) : null;
                    }
                    case STRING -> json.textNode(new String((byte[]) value, UTF_8));
                    case DATE ->
                        json.textNode(LocalDate.ofEpochDay((Integer) value).toString());
                    case TIMESTAMP -> {
                        Instant time = Instant.ofEpochMilli(Math.floorDiv((Long) value + (upper ? 999 : 0), 1000));
                        yield json.textNode(Times.inRange(time.getEpochSecond()) ? MILLIS.format(time) : LAST_TIME);
                    }
                    case BOOLEAN -> json.booleanNode((Boolean) value);
                    case FLOAT, DOUBLE -> {
                        double number = ((Number) value).doubleValue();
                        yield Double.isFinite(number) ? json.numberNode(number) : null;
                    }
                    case BINARY -> null;
                });
    }

    /** For a file that gets a deletion vector: its bounds may no longer be values that it has. */
    static String widened(@Nullable String stats, long rows) {
        ObjectNode json = of(stats).json instanceof ObjectNode known ? known : EXACT.createObjectNode();
        return text(json.put("numRecords", rows).put("tightBounds", false));
    }

    private static String text(JsonNode stats) {
        return Uncheck.get(() -> EXACT.writeValueAsString(stats));
    }

    /** Null if a column lacks bounds. delta-rs would skip the file for any filter on that column, and cannot checkpoint statistics without any. */
    public @Nullable String forAllReaders() {
        return json.has(UNBOUNDED) ? null : text(json);
    }

    /** What {@link #forAllReaders} withholds, for Landfall alone. */
    public @Nullable Map<String, String> asTags() {
        return json.has(UNBOUNDED) ? Map.of(TAG, text(json)) : null;
    }

    /** Marked ones included. */
    public OptionalLong rows() {
        return json.path("numRecords").isIntegralNumber()
                ? OptionalLong.of(json.path("numRecords").asLong())
                : OptionalLong.empty();
    }

    /** Missing where there is no bound. */
    public JsonNode least(String column) {
        return json.path("minValues").path(column);
    }

    public JsonNode greatest(String column) {
        return json.path("maxValues").path(column);
    }
}
