package dev.landfall.source.paged;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.landfall.source.file.format.BadFileException;
import dev.landfall.source.file.format.FileDialect;
import dev.landfall.source.file.format.SourceFile;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pages on the temporary disk, and reads them as the route says.
 *
 * @param expected the names that the table is known to have
 * @param keys the columns that tell one record from another; none if only all of them do
 * @param showsValues false if a step hides columns, so that no message may quote a page
 */
public record PageFiles(
        FileDialect dialect, List<String> expected, List<String> keys, boolean showsValues, TempFolder temp) {

    /** A page, with a hash for each of its records that tells it from others. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Fetched(SourceFile document, Path file, long[] fingerprints) {

        public Page followedBy(List<String> rest) {
            return new Page(document, file, fingerprints.length, rest, false);
        }

        public boolean isEmpty() {
            return fingerprints.length == 0;
        }

        /** Equal for two pages with the same records. */
        public long digest() {
            return Hashing.xxh3_64().hashStream().putLongArray(fingerprints).getAsLong();
        }
    }

    public PageFiles encodedAs(@Nullable Charset encoding) {
        return new PageFiles(dialect.with(encoding), expected, keys, showsValues, temp);
    }

    /** {@code name} is for messages. Each row of the page also gets the {@code constants}. */
    public Fetched read(String name, Path file, Map<String, String> constants) {
        try {
            SourceFile document = SourceFile.ofPage(name, file, dialect, expected, constants);
            return new Fetched(document, file, document.fingerprints(keys));
        } catch (BadFileException e) {
            throw explain(name, e);
        }
    }

    Failure explain(String name, BadFileException fault) {
        return new Failure(fault.describe(name, showsValues), null);
    }
}
