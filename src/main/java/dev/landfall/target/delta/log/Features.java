package dev.landfall.target.delta.log;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Which of a table's features we can honour. A feature that a table supports, but does not use, is no obstacle. */
public final class Features {
    private static final Set<String> READABLE =
            Set.of(Protocol.DELETION_VECTORS, "columnMapping", "timestampNtz", "vacuumProtocolCheck");
    private static final Set<String> WRITABLE = Set.of(
            "appendOnly",
            "invariants",
            "checkConstraints",
            "changeDataFeed",
            "generatedColumns",
            "identityColumns",
            "allowColumnDefaults");

    private Features() {}

    /** What keeps us from knowing the table's files, as a clause that follows "it". */
    public static Optional<String> unreadableLog(Protocol protocol) {
        if (protocol.minReaderVersion() > 3) {
            return Optional.of("needs reader version " + protocol.minReaderVersion());
        }
        return firstNotIn(protocol.forReaders(), READABLE::contains);
    }

    /** What keeps us from reading its rows. */
    public static Optional<String> unreadableRows(Metadata metadata) {
        if (!metadata.configuration()
                .getOrDefault(Metadata.COLUMN_MAPPING, "none")
                .equalsIgnoreCase("none")) {
            return Optional.of("uses column mapping");
        }
        return metadata.partitionColumns().isEmpty() ? Optional.empty() : Optional.of("is partitioned");
    }

    /** What keeps us from writing it. With {@code onlyAdds}, no row is ever changed or removed. */
    public static Optional<String> unwritable(Protocol protocol, Metadata metadata, boolean onlyAdds) {
        if (protocol.minWriterVersion() > 7) {
            return Optional.of("needs writer version " + protocol.minWriterVersion());
        }
        return firstNotIn(protocol.forWriters(), feature -> READABLE.contains(feature) || WRITABLE.contains(feature))
                .or(() -> unreadableRows(metadata))
                .or(() -> metadata.configuration().keySet().stream()
                        .filter(property -> binds(property, metadata.hasSet(property), onlyAdds))
                        .findFirst()
                        .map(property -> "has the property " + property))
                .or(() -> metadata.schema().fields().stream()
                        .filter(field -> field.path("metadata")
                                .propertyStream()
                                .anyMatch(rule -> rule.getKey()
                                        .matches("delta\\.(invariants|generationExpression|identity\\..*)")))
                        .findFirst()
                        .map(field -> "computes or checks its column '%s'".formatted(TableSchema.name(field))));
    }

    private static boolean binds(String property, boolean isTrue, boolean onlyAdds) {
        return switch (property) {
            case "delta.appendOnly", "delta.enableChangeDataFeed" -> isTrue && !onlyAdds;
            case "delta.checkpoint.writeStatsAsStruct" -> isTrue;
            case "delta.checkpoint.writeStatsAsJson" -> !isTrue;
            default -> property.startsWith("delta.constraints.");
        };
    }

    private static Optional<String> firstNotIn(List<String> features, Predicate<String> known) {
        return features.stream().filter(known.negate()).findFirst().map(feature -> "has the table feature " + feature);
    }
}
