package dev.landfall.source.file.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sums up the records so far, as they are written. The digest is stored, so what goes into it is part of the state format. */
final class RecordDigest extends ForwardingRecords {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private int[] nameHashes = new int[0];
    private long digest;
    private long before;

    /** The same sum, but without the records that were rejected when the file last landed. */
    private long asLanded;

    private long asLandedBefore;

    RecordDigest(Records inner) {
        super(inner);
    }

    @Override
    public @Nullable Cells next() throws IOException {
        Cells cells = inner.next();
        before = digest;
        asLandedBefore = asLanded;
        if (cells != null) {
            if (nameHashes.length < names().size()) {
                nameHashes = names().stream()
                        .map(SourceFile::identity)
                        .mapToInt(String::hashCode)
                        .toArray();
            }
            for (int cell = 0; cell < cells.count; cell++) {
                long part = (long) nameHashes[cells.column(cell)] + cells.length(cell);
                digest = digest * MULTIPLIER + part;
                asLanded = asLanded * MULTIPLIER + part;
            }
            long hash = cells.hash();
            digest = Long.rotateLeft(digest * MULTIPLIER + hash, Integer.SIZE);
            asLanded = Long.rotateLeft(asLanded * MULTIPLIER + hash, Integer.SIZE);
        }
        return cells;
    }

    long value() {
        return digest;
    }

    long asLanded() {
        return asLanded;
    }

    /** Takes the last record out of the sums, so that mending it changes neither. */
    void omitLast(boolean isRejected, boolean wasRejected) {
        digest = isRejected ? before : digest;
        asLanded = wasRejected ? asLandedBefore : asLanded;
    }
}
