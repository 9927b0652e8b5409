package dev.landfall.fabric;

import dev.landfall.util.Names;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A notebook, a pipeline or a Lakehouse's table maintenance to run.
 *
 * @param workspace null for the target's
 */
public record FabricJob(
        Type type, @Nullable String workspace, String item, Map<String, String> parameters, Duration timeout) {
    public enum Type {
        NOTEBOOK("RunNotebook"),
        PIPELINE("Pipeline"),
        TABLE_MAINTENANCE("TableMaintenance");

        final String inApi;

        Type(String inApi) {
            this.inApi = inApi;
        }
    }

    /** The same job for another item. */
    public FabricJob of(String otherItem) {
        return new FabricJob(type, workspace, otherItem, parameters, timeout);
    }

    @Override
    public String toString() {
        return Names.fold(type.name()).replace('_', ' ') + " " + item;
    }
}
