package dev.landfall.parquet;

/** Values of Fabric's row marker. Plain inserts (0) are never written, since a repeated one makes a duplicate. */
public enum Marker {
    UPDATE(1),
    DELETE(2),
    UPSERT(4);

    final int code;

    Marker(int code) {
        this.code = code;
    }
}
