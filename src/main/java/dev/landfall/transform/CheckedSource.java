package dev.landfall.transform;

import dev.landfall.data.Extract;
import dev.landfall.data.ReadScope;

/** An extract whose rows count only if a check still passes once they have been read. */
public final class CheckedSource extends ForwardingExtract {
    private final Runnable check;

    public CheckedSource(Extract inner, Runnable check) {
        super(inner);
        this.check = check;
    }

    @Override
    ReadScope inward(ReadScope scope) {
        return scope;
    }

    @Override
    BatchTransform newTransform() {
        return BatchTransform.NONE;
    }

    @Override
    void afterSlice() {
        check.run();
    }
}
