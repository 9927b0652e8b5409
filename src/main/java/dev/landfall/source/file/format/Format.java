package dev.landfall.source.file.format;

import dev.landfall.util.Names;
import java.util.Optional;

/** The kinds of file that can land. */
public enum Format {
    CSV,
    TSV,
    JSON,
    JSONL,
    PARQUET,
    XLSX;

    /** A {@code .gz} at the end does not count. */
    public static Optional<Format> of(String fileName) {
        String name = Names.fold(fileName);
        String bare = name.endsWith(".gz") ? name.substring(0, name.length() - ".gz".length()) : name;
        return Optional.ofNullable(
                switch (bare.substring(bare.lastIndexOf('.') + 1)) {
                    case "csv", "txt" -> CSV;
                    case "tsv", "tab" -> TSV;
                    case "json" -> JSON;
                    case "jsonl", "ndjson" -> JSONL;
                    case "parquet" -> PARQUET;
                    case "xlsx", "xlsm" -> XLSX;
                    default -> null;
                });
    }

    boolean isText() {
        return this != PARQUET && this != XLSX;
    }

    boolean isJson() {
        return this == JSON || this == JSONL;
    }

    @Override
    public String toString() {
        return Names.fold(name());
    }
}
