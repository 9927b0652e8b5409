package dev.landfall.source.file.format;

import dev.landfall.util.Names;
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
        Quoting quoting,
        @Nullable Charset encoding,
        @Nullable Character decimalSeparator,
        List<DatePattern> dateFormats,
        @Nullable Integer headerRow,
        TotalsRow totalsRow,
        Set<String> nullValues,
        @Nullable String sheet,
        List<String> recordsPath,
        Nesting nesting,
        boolean quarantines) {
    public static final FileDialect OPEN = new FileDialect(
            null,
            null,
            Quoting.USUAL,
            null,
            null,
            List.of(),
            null,
            TotalsRow.REFUSE,
            Set.of(),
            null,
            List.of(),
            Nesting.AS_TEXT,
            false);

    public FileDialect with(@Nullable Charset other) {
        return new FileDialect(
                format,
                delimiter,
                quoting,
                other,
                decimalSeparator,
                dateFormats,
                headerRow,
                totalsRow,
                nullValues,
                sheet,
                recordsPath,
                nesting,
                quarantines);
    }

    /** What becomes of a row that looks like the sum of others. */
    public enum TotalsRow {
        REFUSE,
        SKIP,
        KEEP;

        @Override
        public String toString() {
            return Names.fold(name());
        }
    }
}
