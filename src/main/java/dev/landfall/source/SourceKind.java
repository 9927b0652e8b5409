package dev.landfall.source;

import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A kind of source: it reads a route's options and a connection's settings. Its class is named in
 * {@code META-INF/services}; see docs/adding-a-source.md. No method contacts the source. A mistake in the config is
 * reported to the argument and not thrown, so that the user sees all of them at once.
 */
public interface SourceKind {
    /** For {@link #options}, if the kind's tables have several slices. */
    RouteOption PARALLELISM = RouteOption.number("parallelism", "How many slices are read at once.");

    /** How well a connection's URL fits a kind, from worst to best. */
    enum UrlMatch {
        NONE,
        /** Takes the URLs that no other kind wants, if only to say what is wrong with them. */
        FALLBACK,
        SCHEME,
        EXACT
    }

    /**
     * Some settings of a connection. A last part of {@code +} stands for any name.
     *
     * @param onlyFor completes "is for ... only" on a connection of another kind; null if such a one ignores them
     */
    record SettingGroup(@Nullable String onlyFor, List<String> names) {}

    /** What follows {@code kamelet:} in a route. */
    String name();

    /**
     * Its own route options. The first names what is read. A route may list several of those under a {@link
     * RouteOption#entries} option, if there is one; an option called {@code query} is then the third way.
     */
    List<RouteOption> options();

    /** Those of the options that all sources share which this kind cannot honour. */
    default Set<String> unsupportedOptions() {
        return Set.of();
    }

    /** Called once for each table. With {@code hidesColumns}, a step drops or hashes some: quote no values. */
    SourceTable table(Options options, boolean hidesColumns);

    /** The options that {@code discover} prints after a table's name, as lines of YAML. */
    default List<String> proposeOptions(DiscoveredTable table) {
        return table.keyAndWatermarkOptions();
    }

    /** The {@code type} by which a connection asks for this kind. */
    default Optional<String> connectionType() {
        return Optional.empty();
    }

    /** A connection without a {@code type} goes to the kind that matches best. */
    default UrlMatch match(ConnectionBlock block) {
        return UrlMatch.NONE;
    }

    /** Its connection's settings, besides {@link ConnectionBlock#COMMON}. */
    default List<SettingGroup> settings() {
        return List.of();
    }

    ConnectionSettings connection(ConnectionBlock block);

    /** Otherwise a route may leave {@code connection} out, and its source then gets {@link Connector#NONE}. */
    default boolean needsConnection() {
        return true;
    }

    /** Whether its routes may name this connection. */
    boolean canRead(ConnectionSettings connection);

    static List<SourceKind> load() {
        return ServiceLoader.load(SourceKind.class, SourceKind.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }
}
