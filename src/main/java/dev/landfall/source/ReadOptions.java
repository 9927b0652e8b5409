package dev.landfall.source;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.WriteMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The shared route options that a source has to honour. Column names are as the user typed them.
 *
 * @param appendOnly whether rows are read without a key, even if the source has one
 */
public record ReadOptions(
        List<String> keys, boolean appendOnly, @Nullable String watermarkColumn, Map<String, TypeOverride> types) {

    /** What to tell a user whose rows have no key. */
    public static final String WITHOUT_KEY = "writeMode: overwrite, or writeMode: append if rows are only ever added";

    public static final List<String> ON_BAD_ROW = List.of("fail", "quarantine");

    public static boolean quarantines(Options options) {
        return options.value("onBadRow", Parsers.oneOf(ON_BAD_ROW, Function.identity()))
                .equals(Optional.of("quarantine"));
    }

    /** A route's write mode, however it is spelt. */
    public static WriteMode writeMode(Options options) {
        if (options.hasOwn("writeMode") || options.hasOwn("appendOnly")) {
            options.ignoreDefaults("writeMode", "appendOnly");
        }
        WriteMode mode = options.value("writeMode", Parsers.oneOf(WriteMode.class))
                .orElse(options.flag("appendOnly", false) ? WriteMode.APPEND : WriteMode.MERGE);
        if (!options.hasOwn("writeMode")
                && !options.hasOwn("appendOnly")
                && unfitFor(mode).stream().anyMatch(options::hasOwn)) {
            options.ignoreDefaults("writeMode", "appendOnly");
            return WriteMode.MERGE;
        }
        return mode;
    }

    /** The options that do not go with a mode. */
    public static List<String> unfitFor(WriteMode mode) {
        return switch (mode) {
            case APPEND -> List.of("keys", "deletedFlag");
            case OVERWRITE -> List.of("watermarkColumn");
            case MERGE, HISTORY -> List.of();
        };
    }
}
