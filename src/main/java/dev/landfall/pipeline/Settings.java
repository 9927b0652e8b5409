package dev.landfall.pipeline;

import static java.util.Objects.requireNonNull;

import dev.landfall.config.Options;
import dev.landfall.source.ConnectionSettings;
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
}
