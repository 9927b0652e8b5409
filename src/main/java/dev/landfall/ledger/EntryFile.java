package dev.landfall.ledger;

import java.nio.file.Path;

/** A local file of entries in key order. With {@code unrecorded}, some of them are not to be stored. */
public record EntryFile(Path path, long entries, long oldestMark, long crc32c, boolean unrecorded) {}
