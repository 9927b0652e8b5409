package dev.landfall.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.config.Settings;
import dev.landfall.config.TableSpec;
import dev.landfall.fabric.Fabric;
import dev.landfall.fabric.Intake;
import dev.landfall.fabric.MirroredDatabase;
import dev.landfall.landing.Archive;
import dev.landfall.landing.LandingZone;
import dev.landfall.landing.Storage;
import dev.landfall.landing.TableName;
import dev.landfall.landing.local.LocalStorage;
import dev.landfall.mirror.LocalMirror;
import dev.landfall.mirror.Mirror;
import dev.landfall.mirror.SqlEndpoint;
import dev.landfall.source.jdbc.DatabaseSettings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The target of a config: its landing zone, whatever takes the files in, and the tables that they add up to. */
public final class Destination implements AutoCloseable {
    private final Settings settings;
    private final @Nullable Fabric fabric;
    private final LandingZone zone;
    private @Nullable Mirror mirror;

    public Destination(Settings settings) {
        this.settings = settings;
        Storage storage;
        if (settings.target().site() instanceof Settings.InFabric site) {
            fabric = new Fabric(site.fabric());
            storage = fabric.storage();
        } else {
            fabric = null;
            LocalStorage local =
                    new LocalStorage(((Settings.Folder) settings.target().site()).path());
            mirror = new LocalMirror(local);
            storage = local;
        }
        this.zone = new LandingZone(
                storage,
                new LandingZone.Writer(settings.pipeline(), settings.target().detection()));
    }

    public LandingZone zone() {
        return zone;
    }

    /** Empty for a local folder. */
    public Optional<Fabric> fabric() {
        return Optional.ofNullable(fabric);
    }

    Archive archive(TableName table, TableSpec.Archive place) {
        Storage copies = place.lakehouse() == null
                ? new LocalStorage(requireNonNull(place.folder()))
                : requireNonNull(fabric).storage(place.lakehouse());
        return new Archive(zone, table, copies, settings.pipeline());
    }

    Intake intake(TableName table, boolean awaited, Runnable stopIfCancelled) {
        return fabric == null ? Intake.UNATTENDED : fabric.intake(zone, table, awaited, stopIfCancelled);
    }

    public synchronized Mirror mirror() {
        if (mirror == null) {
            Fabric known = requireNonNull(fabric);
            MirroredDatabase item = known.api().item();
            String named = known.settings().sqlEndpoint();
            mirror = new SqlEndpoint(
                    named == null
                            ? SqlEndpoint.of(item, known.sqlToken())
                            : (DatabaseSettings)
                                    requireNonNull(settings.connections().get(named)),
                    item.defaultSchema());
        }
        return mirror;
    }

    @Override
    public synchronized void close() {
        if (mirror != null) {
            mirror.close();
        }
    }
}
