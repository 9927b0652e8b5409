package dev.landfall.load;

import dev.landfall.data.Extract;

/** Begins a pass by asking a table's source for its columns. No row is read, unless only rows show them. */
public record SourceOpener(Sources sources) {

    public Extract open(TableLoad load) {
        return sources.open(load.spec(), load.spec().read(), load.beginPass(sources));
    }

    public boolean hasNoColumnsYet(Extract extract) {
        return (extract.feed().isPresent() || extract.traits().inferred() != null)
                && extract.schema().columns().isEmpty();
    }
}
