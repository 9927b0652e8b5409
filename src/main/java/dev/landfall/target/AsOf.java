package dev.landfall.target;

import dev.landfall.data.Times;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;

/** A point in a table's past. */
public sealed interface AsOf {
    record Version(long number) implements AsOf {}

    record Time(Instant instant) implements AsOf {}

    /** A time without an offset is UTC. */
    static Optional<AsOf> parse(String text) {
        return text.matches("\\d{1,18}")
                ? Optional.of(new Version(Long.parseLong(text)))
                : Times.parseAsUtc(text).map(time -> new Time(time.toInstant(ZoneOffset.UTC)));
    }
}
