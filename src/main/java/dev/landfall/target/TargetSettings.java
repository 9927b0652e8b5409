package dev.landfall.target;

import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.fabric.FabricSettings;
import java.nio.file.Path;
import java.util.Optional;

/** A target, as its kind has read it. */
public interface TargetSettings {
    /** Contacts nothing yet. */
    Target open(String pipeline);

    /** Present if the target is on a local disk. */
    default Optional<Path> folder() {
        return Optional.empty();
    }

    /** Present if the target is an item in Fabric. */
    default Optional<FabricSettings> fabric() {
        return Optional.empty();
    }

    default boolean hasDeletionVectors() {
        return false;
    }

    /** Whether it can take {@code writeMode: history}. */
    default boolean keepsHistory() {
        return false;
    }

    /** Whether a table without a schema has the folder that a schema of its name would have. */
    default boolean mixesTablesAndSchemas() {
        return false;
    }

    /** A table's name as SQL sees it. */
    default TableName qualified(TableName table) {
        return table;
    }

    /** The columns as SQL sees them, once they have landed. */
    default Schema tableSchema(Schema landed, WriteOptions options) {
        return landed;
    }
}
