package dev.landfall.source.file.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sums up the records so far, as they are written. The digest is stored, so what goes into it is part of the state format. */
final class RecordDigest extends ForwardingRecords {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private int[] nameHashes = new int[0];
    private long digest;

    RecordDigest(Records inner) {
        super(inner);
    }

    @Override
    public @Nullable Cells next() throws IOException {
        Cells cells = inner.next();
        if (cells != null) {
            if (nameHashes.length < names().size()) {
                nameHashes = names().stream()
                        .map(SourceFile::identity)
                        .mapToInt(String::hashCode)
                        .toArray();
            }
            for (int cell = 0; cell < cells.count; cell++) {
                digest = digest * MULTIPLIER + nameHashes[cells.column(cell)] + cells.length(cell);
            }
            digest = Long.rotateLeft(digest * MULTIPLIER + cells.hash(), Integer.SIZE);
        }
        return cells;
    }

    long value() {
        return digest;
    }
}
