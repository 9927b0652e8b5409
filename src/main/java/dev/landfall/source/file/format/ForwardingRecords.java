package dev.landfall.source.file.format;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Records that pass everything on, except what a subclass overrides. */
abstract class ForwardingRecords implements Records {
    final Records inner;

    ForwardingRecords(Records inner) {
        this.inner = inner;
    }

    @Override
    public List<String> names() {
        return inner.names();
    }

    @Override
    public boolean mayGrow() {
        return inner.mayGrow();
    }

    @Override
    public Optional<StatedType> typeOf(int column) {
        return inner.typeOf(column);
    }

    @Override
    public List<String> guesses() {
        return inner.guesses();
    }

    @Override
    public boolean suggestsDecimalComma() {
        return inner.suggestsDecimalComma();
    }

    @Override
    public void close() throws IOException {
        inner.close();
    }
}
