package dev.landfall.ledger;

/** A file of entries in key order, as the checkpoint names it. */
public record Segment(String name, long entries, long oldestMark, long crc32c) {}
