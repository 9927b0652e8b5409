package dev.landfall.target;

import dev.landfall.data.QueryResults;
import dev.landfall.data.TableName;
import dev.landfall.fabric.Fabric;
import dev.landfall.util.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The least that a target can be. */
record MemoryTarget(Contents contents, TargetContract.Calls calls) implements Target, PipelineFiles {
    static final class Contents {
        final Map<TableName, MemoryTable.Version> tables = new ConcurrentHashMap<>();
        final Map<String, byte[]> files = new ConcurrentHashMap<>();
        final Map<String, List<Map<String, String>>> staged = new ConcurrentHashMap<>();
    }

    @Override
    public String location() {
        return "memory";
    }

    @Override
    public Traits traits() {
        return new Traits(2, 1000, false, List.of(), false, true);
    }

    @Override
    public TargetTable table(TableName name) {
        return new MemoryTable(name, contents, calls);
    }

    @Override
    public PipelineFiles files() {
        return this;
    }

    @Override
    public void query(String sql, QueryResults results) {
        throw new Failure("Tables in memory cannot be queried.");
    }

    @Override
    public List<Check> checks(List<TableName> tables, Fabric.Start start) {
        return List.of(new Check("memory", () -> contents.tables.size() + " tables"));
    }

    @Override
    public List<String> list() {
        return List.copyOf(contents.files.keySet());
    }

    @Override
    public Optional<byte[]> read(String name) {
        return Optional.ofNullable(contents.files.get(name));
    }

    @Override
    public void write(String name, byte[] content) {
        contents.files.put(name, content);
    }

    @Override
    public void delete(String name) {
        contents.files.remove(name);
    }
}
