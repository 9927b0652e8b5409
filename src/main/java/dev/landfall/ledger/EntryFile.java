package dev.landfall.ledger;

import java.nio.file.Path;

/** A local file of entries in key order. */
public record EntryFile(Path path, long entries, long oldestMark, long crc32c) {}
