package dev.landfall.source.file.format;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a route says of how its files are written. What it leaves open is worked out for each file.
 *
 * @param headerRow counts from 1; 0 says that there is none
 */
public record FileDialect(
        @Nullable Format format,
        @Nullable Character delimiter,
        @Nullable Charset encoding,
        @Nullable Character decimalSeparator,
        List<DatePattern> dateFormats,
        @Nullable Integer headerRow,
        Set<String> nullValues,
        @Nullable String sheet,
        List<String> recordsPath) {
    public static final FileDialect OPEN =
            new FileDialect(null, null, null, null, List.of(), null, Set.of(), null, List.of());
}
