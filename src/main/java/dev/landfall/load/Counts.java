package dev.landfall.load;

/** What became of the rows that were read. {@code deleted} includes vanished keys, which were not read, and {@code rejected} the rows that earlier runs have rejected too. */
public record Counts(long read, long unchanged, long sent, long deleted, long files, long bytes, long rejected) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0);

    public Counts plus(Counts other) {
        return new Counts(
                read + other.read,
                unchanged + other.unchanged,
                sent + other.sent,
                deleted + other.deleted,
                files + other.files,
                bytes + other.bytes,
                rejected + other.rejected);
    }

    public long written() {
        return sent + deleted;
    }
}
