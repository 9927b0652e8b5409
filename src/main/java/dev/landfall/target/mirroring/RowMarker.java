package dev.landfall.target.mirroring;

/** Values of Fabric's row marker. Plain inserts (0) are never written, since a repeated one makes a duplicate. */
public enum RowMarker {
    UPDATE(1),
    DELETE(2),
    UPSERT(4);

    /** The column that tells Fabric the kind of change. Only a keyed table has it. */
    public static final String COLUMN = "__rowMarker__";

    public final int code;

    RowMarker(int code) {
        this.code = code;
    }
}
