package dev.landfall.load;

import org.jspecify.annotations.Nullable;

/** What a run is for. */
public sealed interface Purpose {

    /** With {@code waits}, a table is done only when the target has applied its changes. */
    record Load(
            @Override boolean allowsMassDelete, @Override boolean waits) implements Purpose {
        public static final Load PLAIN = new Load(false, false);
    }

    /** A load that {@code serve} has started, for which being stopped is no failure. */
    record Scheduled() implements Purpose {}

    /** A load that reads incremental tables whole. */
    record Reconcile(
            @Override boolean allowsMassDelete, @Override boolean waits) implements Purpose {}

    /** With {@code to}, it reads no further, and leaves the watermark where it is. */
    record Reread(String from, @Nullable String to) implements Purpose {}

    record Reseed() implements Purpose {}

    /** Reads no source, and changes no row. */
    record Maintain(boolean vOrder) implements Purpose {}

    /** Reads and encodes all that {@code of} would, and writes nothing. */
    record DryRun(Purpose of) implements Purpose {
        @Override
        public boolean allowsMassDelete() {
            return of.allowsMassDelete();
        }
    }

    record Compare() implements Purpose {}

    /** A comparison that sends what differs. With {@code acceptsUnchecked}, what another engine did to other rows stays. */
    record Repair(@Override boolean allowsMassDelete, boolean acceptsUnchecked) implements Purpose {}

    /** Plans a pass, and reads no rows. A target that cannot be reached counts as empty. */
    record Check(@Override boolean reachesTarget) implements Purpose {}

    /** Whether it lands rows. */
    default boolean writes() {
        return !(this instanceof Maintain
                || this instanceof DryRun
                || this instanceof Compare
                || this instanceof Check);
    }

    /** Whether it stores anything. The failures of such a run go to Teams. */
    default boolean changesTarget() {
        return writes() || this instanceof Maintain;
    }

    default boolean readsRows() {
        return !(this instanceof Check);
    }

    default boolean compares() {
        return this instanceof Compare || this instanceof Repair;
    }

    default boolean reconciles() {
        return this instanceof Reconcile || (this instanceof DryRun dryRun && dryRun.of.reconciles());
    }

    default @Nullable String rereadFrom() {
        return this instanceof Reread reread ? reread.from : null;
    }

    default @Nullable String rereadTo() {
        return this instanceof Reread reread ? reread.to : null;
    }

    default boolean allowsMassDelete() {
        return false;
    }

    default boolean waits() {
        return false;
    }

    default boolean reachesTarget() {
        return true;
    }
}
