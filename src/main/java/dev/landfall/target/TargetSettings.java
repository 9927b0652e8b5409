package dev.landfall.target;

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

    /** Equal for two names of one table. */
    default String identityOf(TableName table) {
        return table.identity();
    }

    /** The option that it cannot honour, if there is one. */
    default Optional<String> refusedOption(WriteOptions options) {
        return Optional.of("deletionVectors").filter(any -> options.deletionVectors());
    }
}
