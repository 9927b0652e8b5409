package dev.landfall.transform;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.ReadScope;
import java.util.function.UnaryOperator;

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
    UnaryOperator<Batch> newTransform() {
        return UnaryOperator.identity();
    }

    @Override
    void afterSlice() {
        check.run();
    }
}
