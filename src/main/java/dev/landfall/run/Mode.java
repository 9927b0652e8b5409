package dev.landfall.run;

/** How far a run goes. */
public enum Mode {
    LAND,
    /** Reads and encodes everything, and writes nothing. */
    DRY_RUN,
    /** Plans a pass, and reads no rows. */
    CHECK,
    /** The same as if the table had never landed, for when the target cannot be reached. */
    CHECK_AS_NEW;

    boolean readsRows() {
        return this == LAND || this == DRY_RUN;
    }
}
