package dev.landfall.parquet;

/** Where a new file is begun. A file can pass {@code maxBytes} by its last row and its footer. */
public record FileLimits(int maxRows, long maxBytes) {}
