package dev.landfall.load;

/** Has the target compact one table and remove its old files. */
public final class Maintainer {
    public TableLoad maintain(TableLoad load) {
        boolean vOrder = ((Purpose.Maintain) load.run().purpose()).vOrder();
        load.completeWith(Receipt.of(
                load.target().maintain(load.spec().write(), vOrder, load.run().cancellation())));
        return load;
    }
}
