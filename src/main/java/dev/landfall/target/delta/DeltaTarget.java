package dev.landfall.target.delta;

import dev.landfall.data.QueryResults;
import dev.landfall.data.TableName;
import dev.landfall.fabric.Fabric;
import dev.landfall.fabric.FabricItem;
import dev.landfall.storage.Storage;
import dev.landfall.storage.StorageCheck;
import dev.landfall.target.AsOf;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StoredFiles;
import dev.landfall.target.Target;
import dev.landfall.target.TargetTable;
import dev.landfall.target.Warehouse;
import dev.landfall.target.delta.log.DeltaLog;
import dev.landfall.target.query.DuckQuery;
import dev.landfall.target.query.DuckWarehouse;
import dev.landfall.target.query.SqlTable;
import dev.landfall.util.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A folder of Delta tables, and the Lakehouse that it belongs to if it is in Fabric. */
final class DeltaTarget implements Target {
    private final Lakehouse lakehouse;
    private final Optional<Fabric> fabric;

    /** A Lakehouse takes whatever is among its Tables for one, so the pipeline's own files are among its Files. */
    private final Storage own;

    private final Optional<DuckWarehouse> warehouse;

    DeltaTarget(Lakehouse lakehouse, @Nullable Fabric item) {
        this.lakehouse = lakehouse;
        this.fabric = Optional.ofNullable(item);
        this.own = item == null
                ? lakehouse.storage()
                : item.storage(item.settings().url().withFolder("Files"));
        this.warehouse = lakehouse
                .settings()
                .folder()
                .map(folder -> new DuckWarehouse(folder.resolve(DeltaFolder.OURS), () -> tables(Optional.empty())));
    }

    @Override
    public String location() {
        return lakehouse.storage().location();
    }

    @Override
    public Traits traits() {
        return new Traits(
                lakehouse.settings().limits().maxRows(),
                lakehouse.settings().maxValueBytes(),
                false,
                List.of(),
                true,
                false);
    }

    @Override
    public TargetTable table(TableName name) {
        return new DeltaTable(name, lakehouse, fabric);
    }

    @Override
    public PipelineFiles files() {
        return new StoredFiles(own, DeltaFolder.OURS);
    }

    @Override
    public void query(String sql, QueryResults results) {
        DuckQuery.run(sql, tables(Optional.empty()), warehouse, location(), results);
    }

    @Override
    public void query(String sql, AsOf asOf, QueryResults results) {
        DuckQuery.run(sql, tables(Optional.of(asOf)), Optional.empty(), location(), results);
    }

    @Override
    public Optional<List<SqlTable>> sqlTables() {
        return Optional.of(tables(Optional.empty()));
    }

    private List<SqlTable> tables(Optional<AsOf> asOf) {
        List<String> paths = Lakehouse.tablesIn(lakehouse.storage());
        return paths.stream()
                .map(path -> {
                    int slash = path.indexOf('/');
                    String schema = slash < 0 ? null : path.substring(0, slash);
                    List<String> alike =
                            paths.stream().filter(path::equalsIgnoreCase).toList();
                    if (alike.size() > 1) {
                        return SqlTable.failing(
                                schema,
                                path.substring(slash + 1),
                                "The folders %s differ only in case, which SQL cannot tell apart. Move one away."
                                        .formatted(String.join(" and ", alike)));
                    }
                    DeltaView view = new DeltaView(new DeltaFolder(new DeltaLog(lakehouse.storage(), path)), asOf);
                    return new SqlTable(schema, path.substring(slash + 1), fabric.isPresent(), view);
                })
                .toList();
    }

    @Override
    public List<Check> checks(List<TableName> tables, Fabric.Start start) {
        List<Check> checks = new ArrayList<>();
        fabric.ifPresent(item -> {
            checks.add(new Check("sign-in", item::checkSignIn));
            checks.add(new Check("item", () -> checkSchemas(item.api().item(), tables)));
        });
        checks.add(new Check("storage", () -> StorageCheck.runForCommits(own, DeltaFolder.OURS)));
        return checks;
    }

    /** Fabric shows a table at the wrong depth only as an unidentified folder. */
    private String checkSchemas(FabricItem item, List<TableName> tables) {
        boolean hasSchemas = item.defaultSchema() != null;
        tables.stream()
                .filter(table -> (lakehouse.settings().qualified(table).schema() != null) != hasSchemas)
                .findFirst()
                .ifPresent(table -> {
                    throw new Failure(
                            hasSchemas
                                    ? "'%s' is a Lakehouse with schemas, and %s has none. Set default-schema: %s."
                                            .formatted(item.name(), table, item.defaultSchema())
                                    : "'%s' is a Lakehouse without schemas, and %s has one. Give it a targetTable without a schema, and set no default-schema."
                                            .formatted(
                                                    item.name(),
                                                    lakehouse.settings().qualified(table)));
                });
        return "'%s' is a Lakehouse %s schemas".formatted(item.name(), hasSchemas ? "with" : "without");
    }

    @Override
    public Optional<Fabric> fabric() {
        return fabric;
    }

    @Override
    public Optional<Warehouse> warehouse() {
        return warehouse.map(Warehouse.class::cast);
    }
}
