package dev.landfall.pipeline;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.landfall.config.Location;
import dev.landfall.config.Timing;
import dev.landfall.util.Formats;
import dev.landfall.util.Names;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that a run does, and that has an outcome of its own. */
public sealed interface Spec permits TableSpec, StepSpec, Listing, InvalidEntry, AuditSpec {
    /** The listing that it comes from, with its row if that is a control table. */
    record Provenance(Listing listing, @Nullable ControlRow row) {}

    enum Kind {
        TABLE,
        STEP,
        CONTROL_TABLE,
        TABLE_LIST,
        AUDIT_TRAIL;

        /** Such as "3 tables, 1 step". */
        public static String count(Stream<Kind> kinds) {
            Map<Kind, Long> counts =
                    kinds.collect(Collectors.groupingBy(kind -> kind, TreeMap::new, Collectors.counting()));
            return counts.entrySet().stream()
                    .map(kind -> Formats.count(kind.getValue(), kind.getKey().toString()))
                    .reduce((some, more) -> some + ", " + more)
                    .orElse("0 tables");
        }

        @JsonValue
        @Override
        public String toString() {
            return Names.fold(name()).replace('_', ' ');
        }
    }

    Kind kind();

    String id();

    /** The id of the route that carries it, which may carry others too. */
    default String route() {
        return id();
    }

    Location place();

    default boolean enabled() {
        return true;
    }

    String connection();

    /** Where its result goes, for people. */
    default String destination() {
        return "-";
    }

    Timing timing();

    /** Present if it waits for inputs, as a step and a curated table do. */
    default Optional<StepSpec> asStep() {
        return Optional.empty();
    }

    /** Null for what a route describes by itself. */
    default @Nullable Provenance provenance() {
        return null;
    }

    default Optional<Listing> listedBy() {
        return Optional.ofNullable(provenance()).map(Provenance::listing);
    }

    default Optional<ControlRow> controlRow() {
        return Optional.ofNullable(provenance()).map(Provenance::row);
    }
}
