package dev.landfall.source.paged;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.data.Floor;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.Watermark;
import dev.landfall.source.file.format.DatePattern;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a source wants a watermark written. With neither an {@code epoch} nor a {@code pattern}, as ISO 8601 or a plain number. */
public record WatermarkFormat(
        @Nullable ChronoUnit epoch, @Nullable DateTimeFormatter pattern) {

    public static final RouteOption OPTION = RouteOption.text(
            "watermarkFormat",
            "iso, epoch-seconds, epoch-millis, epoch-micros, or a pattern such as yyyy-MM-dd HH:mm:ss.");

    private static final WatermarkFormat ISO = new WatermarkFormat(null, null);

    /** Without the option, a column that counts from 1970 is asked for in its own unit. */
    public static WatermarkFormat read(Options options) {
        if (!options.has("watermarkColumn")) {
            options.unfit(
                    OPTION.name(), "watermarkFormat needs a watermarkColumn. Add one, or remove watermarkFormat.");
        }
        return options.value(OPTION.name(), WatermarkFormat::parse).orElseGet(() -> {
            Map<String, String> types = options.byColumn("types", Function.identity());
            return new WatermarkFormat(
                    options.text("watermarkColumn")
                            .flatMap(column -> Names.match(column, types.keySet()))
                            .map(types::get)
                            .flatMap(TypeOverride::epochUnit)
                            .orElse(null),
                    null);
        });
    }

    private static WatermarkFormat parse(String text) {
        if (text.matches("(?i)iso(-?8601)?")) {
            return ISO;
        }
        return TypeOverride.epochUnit(text)
                .map(unit -> new WatermarkFormat(unit, null))
                .orElseGet(() -> {
                    // An hour of 1 to 12 with no am or pm would be read as another time.
                    Parsers.require(!text.replaceAll("'[^']*'", "").matches("[^a]*h[^a]*"), "write HH for the hour");
                    return new WatermarkFormat(null, DatePattern.parse(text).formatter());
                });
    }

    /** A source may leave out the rows at the value itself, so this is a step below the floor. The ledger drops what comes again. */
    String below(Floor floor) {
        Watermark value = floor.value();
        if (!value.kind().temporal()) {
            if (!equals(ISO)) {
                throw new Failure(
                        "watermarkFormat is for dates and times, and the watermark is a number. If that counts from 1970, declare it in types as epoch-seconds, epoch-millis or epoch-micros.");
            }
            return value.value()
                    .setScale(0, RoundingMode.FLOOR)
                    .subtract(floor.inclusive() ? BigDecimal.ONE : BigDecimal.ZERO)
                    .toPlainString();
        }
        LocalDateTime time = value.earlierBy(Duration.ofSeconds(1)).time().truncatedTo(ChronoUnit.SECONDS);
        if (epoch != null) {
            return Long.toString(epoch.between(Instant.EPOCH, time.toInstant(ZoneOffset.UTC)));
        } else if (pattern == null) {
            return Watermark.of(value.kind(), time).toString();
        }
        // To a source that takes only a day, "after" that day may mean from the next one.
        ZonedDateTime sent = time.atZone(ZoneOffset.UTC);
        boolean showsClock = !pattern.format(sent.withHour(1)).equals(pattern.format(sent.withHour(2)));
        // A source may read a time without a zone in its own, which is at most 12 hours behind.
        boolean showsZone = pattern.format(sent).endsWith("Z")
                || !pattern.format(sent).equals(pattern.format(sent.withZoneSameLocal(ZoneOffset.MIN)));
        return pattern.format(sent.minusDays(showsClock || value.kind() == Watermark.Kind.DATE ? 0 : 1)
                .minusHours(showsZone || value.kind() != Watermark.Kind.INSTANT ? 0 : 12));
    }
}
