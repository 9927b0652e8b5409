package dev.landfall.parquet;

import java.nio.file.Path;

/** A complete Parquet file on the local disk. */
public record EncodedFile(Path path, long rows, long bytes) {}
