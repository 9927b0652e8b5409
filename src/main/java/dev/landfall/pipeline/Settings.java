package dev.landfall.pipeline;

import static java.util.Objects.requireNonNull;

import dev.landfall.config.Options;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.sql.Variables;
import dev.landfall.target.TargetSettings;
import dev.landfall.target.Targets;
import dev.landfall.util.Secret;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code landfall} section of {@code application.yaml}. */
public record Settings(
        String pipeline,
        Map<String, TargetSettings> targets,
        Map<String, ConnectionSettings> connections,
        @Nullable Secret teamsWebhook,
        @Nullable Secret adminToken,
        @Nullable AuditSpec audit,
        Variables variables,
        Map<String, Options.Default> defaults) {

    /** {@code landfall.target}, which is the first of the targets. */
    public TargetSettings target() {
        return requireNonNull(targets.get(Targets.MAIN));
    }

    /** Whether there is an identity to start Fabric's jobs with. */
    boolean reachesFabric() {
        return targets.values().stream().anyMatch(target -> target.fabric().isPresent());
    }

    /** Whether the name is a database's, or the built-in warehouse's. */
    boolean runsSqlOn(String connection) {
        return connections.containsKey(connection)
                ? connections.get(connection) instanceof DatabaseSettings
                : connection.equals(StepSpec.WAREHOUSE) && target().folder().isPresent();
    }
}
