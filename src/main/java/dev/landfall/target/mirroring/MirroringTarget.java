package dev.landfall.target.mirroring;

import dev.landfall.data.QueryResults;
import dev.landfall.data.TableName;
import dev.landfall.data.TableReader;
import dev.landfall.fabric.Fabric;
import dev.landfall.fabric.MirrorReport;
import dev.landfall.fabric.SqlEndpoint;
import dev.landfall.storage.LocalStorage;
import dev.landfall.storage.StorageCheck;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.TableState;
import dev.landfall.target.Target;
import dev.landfall.target.TargetTable;
import dev.landfall.target.Warehouse;
import dev.landfall.target.mirroring.query.LocalMirror;
import dev.landfall.target.query.SqlTable;
import dev.landfall.util.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A landing zone, the Fabric item that takes its files if there is one, and the tables that they add up to. */
final class MirroringTarget implements Target {
    private final MirroringSettings settings;
    private final LandingZone zone;
    private final @Nullable Fabric fabric;
    private final Optional<MirroringMonitor> monitor;
    private final Optional<LocalMirror> local;
    private @Nullable SqlEndpoint endpoint;

    MirroringTarget(MirroringSettings settings, LandingZone zone, @Nullable Fabric fabric) {
        this.settings = settings;
        this.zone = zone;
        this.fabric = fabric;
        this.monitor = fabric().map(known -> new MirroringMonitor(known, zone));
        this.local = settings.folder().map(LocalStorage::new).map(LocalMirror::new);
    }

    @Override
    public String location() {
        return zone.storage().location();
    }

    @Override
    public Traits traits() {
        return new Traits(
                settings.limits().maxRows(),
                settings.maxValueBytes(),
                settings.strictUpdate(),
                List.of(RowMarker.COLUMN),
                false,
                true);
    }

    @Override
    public TargetTable table(TableName name) {
        return new MirroringTable(name, settings, zone, monitor, this::tables);
    }

    @Override
    public PipelineFiles files() {
        return zone.files();
    }

    @Override
    public void query(String sql, QueryResults results) {
        tables().query(sql, results);
    }

    private synchronized TableReader tables() {
        if (fabric == null) {
            return local.orElseThrow();
        }
        if (endpoint == null) {
            endpoint = fabric.openSqlEndpoint();
        }
        return endpoint;
    }

    @Override
    public List<Check> checks(List<TableName> tables, Fabric.Start start) {
        List<Check> checks = new ArrayList<>();
        if (fabric != null) {
            checks.add(new Check("sign-in", fabric::checkSignIn));
            checks.add(new Check("item", () -> fabric.checkItem(tables)));
            checks.add(new Check(
                    "mirroring",
                    () -> start == Fabric.Start.NEVER
                            ? fabric.checkRunning()
                            : fabric.start(start == Fabric.Start.EVEN_IF_STOPPED)));
        }
        checks.add(new Check("storage", () -> StorageCheck.run(zone.storage())));
        checks.add(new Check("folders", () -> checkFolders(tables)));
        checks.add(new Check("table count", () -> checkTableCount(tables)));
        return checks;
    }

    private String checkFolders(List<TableName> tables) {
        long ours = tables.stream().filter(zone::isOurs).count();
        return ours + " ours, " + (tables.size() - ours) + " free";
    }

    private String checkTableCount(List<TableName> tables) {
        long count = Stream.concat(
                        LandedTable.all(zone.storage()).stream().map(LandedTable::folder),
                        tables.stream().map(TableName::folder))
                .distinct()
                .count();
        if (count > Fabric.MOST_TABLES) {
            throw new Failure(
                    "The database would have %d tables, and Fabric mirrors %d. Move some to another mirrored database."
                            .formatted(count, Fabric.MOST_TABLES));
        }
        return count + " of at most " + Fabric.MOST_TABLES;
    }

    @Override
    public void noteSource(String product) {
        zone.writePartnerEvents(product);
    }

    @Override
    public Optional<String> warning() {
        return monitor.flatMap(MirroringMonitor::warning);
    }

    @Override
    public Optional<Fabric> fabric() {
        return Optional.ofNullable(fabric);
    }

    @Override
    public Optional<String> problemOf(MirrorReport report, TableName table, @Nullable TableState state) {
        return report.problem(table)
                .or(() -> state instanceof FolderState folder
                        ? monitor.flatMap(known -> known.problemOf(MirroringBacklog.of(folder, report.table(table))))
                        : Optional.empty());
    }

    @Override
    public Optional<Warehouse> warehouse() {
        return local.map(LocalMirror::warehouse);
    }

    @Override
    public Optional<List<SqlTable>> sqlTables() {
        return local.map(LocalMirror::tables);
    }

    @Override
    public synchronized void close() {
        if (endpoint != null) {
            endpoint.close();
        }
    }
}
