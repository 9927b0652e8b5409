package dev.landfall.target.delta.log;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a table asks of its readers and writers. The lists are there only from reader version 3 and writer version 7. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Protocol(
        int minReaderVersion,
        int minWriterVersion,
        @Nullable List<String> readerFeatures,
        @Nullable List<String> writerFeatures) {
    /** What every Fabric engine reads. */
    public static final Protocol PLAIN = new Protocol(1, 2, null, null);

    static final String DELETION_VECTORS = "deletionVectors";

    /** What each writer version from 2 to 6 adds. */
    private static final List<List<String>> IMPLIED = List.of(
            List.of("appendOnly", "invariants"),
            List.of("checkConstraints"),
            List.of("changeDataFeed", "generatedColumns"),
            List.of("columnMapping"),
            List.of("identityColumns"));

    List<String> forReaders() {
        return minReaderVersion == 2 ? List.of("columnMapping") : requireNonNullElse(readerFeatures, List.of());
    }

    List<String> forWriters() {
        return minWriterVersion >= 7
                ? requireNonNullElse(writerFeatures, List.of())
                : IMPLIED.stream()
                        .limit(Math.max(0, minWriterVersion - 1))
                        .flatMap(List::stream)
                        .toList();
    }

    public boolean hasDeletionVectors() {
        return forWriters().contains(DELETION_VECTORS);
    }

    public Protocol withDeletionVectors() {
        UnaryOperator<List<String>> added = features ->
                Stream.concat(features.stream(), Stream.of(DELETION_VECTORS)).toList();
        return hasDeletionVectors() ? this : new Protocol(3, 7, added.apply(forReaders()), added.apply(forWriters()));
    }
}
