package dev.landfall.source.jdbc;

import dev.landfall.data.Origin;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.Connector;
import dev.landfall.source.jdbc.dialect.Isolation;
import dev.landfall.util.Secret;
import java.nio.file.Path;
import java.sql.Driver;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code landfall.connections}.
 *
 * @param base what a relative path in the URL starts from
 * @param accessToken in place of a user and password, for Azure SQL and Fabric
 * @param maxConcurrent the most connections open at once, and so the most tables read at once
 * @param timeout how long the database may stay silent
 * @param allowMasked whether a column may land as the mask that this user sees
 * @param ownDriver from the {@code drivers} folder, for a database that Landfall does not know
 */
public record DatabaseSettings(
        String name,
        String url,
        Path base,
        @Nullable String username,
        @Nullable Secret password,
        @Nullable Secret accessToken,
        int maxConcurrent,
        Duration timeout,
        int retries,
        boolean binaryCopy,
        Isolation isolation,
        boolean allowMasked,
        @Nullable Class<? extends Driver> ownDriver)
        implements ConnectionSettings {
    @Override
    public String what() {
        return "a database";
    }

    @Override
    public Connector newConnector() {
        return new Database(this);
    }

    /** A digest of which database this is, without the login or the driver's tuning. */
    public String identity() {
        return Origin.digest(List.of(url.replaceAll(
                "(?i)[?;&](?!database|currentSchema|server|instance|port)\\w+=(\\{[^}]*}|[^;&]*)|[^:/@]+[:/][^:/@]+@",
                "")));
    }

    /** The URL may hold a password. */
    @Override
    public String toString() {
        return name;
    }
}
