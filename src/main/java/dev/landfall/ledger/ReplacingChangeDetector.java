package dev.landfall.ledger;

import dev.landfall.data.Batch;
import java.util.Optional;

/** For a pass that replaces its table: sends every row, and keeps only their checksum. */
final class ReplacingChangeDetector extends ChangeDetector {
    private final Ledger ledger;
    private final RowChecksums checksums;

    ReplacingChangeDetector(Ledger ledger) {
        super(ledger);
        this.ledger = ledger;
        this.checksums = new RowChecksums(options.schema(), options.hashed());
    }

    @Override
    public RowActions classify(Batch batch) {
        checksums.add(batch);
        return RowActions.ALL_NEW;
    }

    @Override
    public Optional<EntryFile> finish() {
        ledger.addContent(checksums.total());
        return Optional.empty();
    }
}
