package dev.landfall.target;

import dev.landfall.storage.Storage;
import dev.landfall.target.inspect.Inspection;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** A value of {@code landfall.target.type}. Implementations are found by {@link java.util.ServiceLoader}. */
public interface TargetKind {
    String type();

    /** Its own settings, besides {@link TargetBlock#COMMON}. */
    List<String> settings();

    /** Whether a target with this URL and no type is of this kind. */
    default boolean isImpliedBy(String url) {
        return false;
    }

    /** Contacts nothing, and reports what is wrong to the block. */
    TargetSettings read(TargetBlock block);

    /** Checks any producer's tables. Empty if the place does not look like a target of this kind. */
    default Optional<Inspection> inspect(Storage storage) {
        return Optional.empty();
    }

    static List<TargetKind> all() {
        return ServiceLoader.load(TargetKind.class, TargetKind.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }
}
