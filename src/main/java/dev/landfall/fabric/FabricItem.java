package dev.landfall.fabric;

import dev.landfall.data.TableName;
import dev.landfall.util.Names;
import org.jspecify.annotations.Nullable;

/**
 * A mirrored database or a Lakehouse.
 *
 * @param defaultSchema null if the item keeps no schemas, and puts a table's schema into its name
 * @param sqlHost null until Fabric has provisioned the SQL endpoint
 */
public record FabricItem(
        String type,
        String name,
        @Nullable String defaultSchema,
        @Nullable String sqlEndpointId,
        @Nullable String sqlHost) {
    public static final String NO_SCHEMAS =
            "The mirrored database has no defaultSchema, so Fabric may put a table's schema into its name. "
                    + "Set a targetTable without a schema, or create the database with a defaultSchema.";

    boolean flattens(TableName table) {
        return defaultSchema == null && table.schema() != null;
    }

    /** Whether a name in the SQL endpoint can be this table's. How a schema is put into a name is not documented. */
    boolean mayList(TableName table, String listed) {
        return Names.fold("." + listed).endsWith(Names.fold((flattens(table) ? "" : ".") + table.table()));
    }
}
