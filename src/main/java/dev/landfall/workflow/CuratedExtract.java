package dev.landfall.workflow;

import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract;
import dev.landfall.data.Extract.Unreadable;
import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Probe;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.parquet.FileRanges;
import dev.landfall.parquet.ParquetReader;
import dev.landfall.source.ReadOptions;
import dev.landfall.target.query.DuckSelect;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import dev.landfall.util.Names;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The result of a curated table's SELECT, with the route's keys and types. */
final class CuratedExtract implements Extract {
    private final DuckSelect.Result result;
    private final String table;
    private final List<TypeOverride> types;
    private final Schema schema;
    private final List<String> notes;

    CuratedExtract(DuckSelect.Result result, String table, ReadOptions options, List<String> notes) {
        this.notes = notes;
        this.result = result;
        this.table = table;
        List<String> names = result.stored().names();
        Map<String, TypeOverride> overrides = new HashMap<>();
        options.types().forEach((typed, type) -> overrides.put(Names.column(typed, names, "types"), type));
        this.types = IntStream.range(0, names.size())
                .mapToObj(index -> overrides.getOrDefault(
                        names.get(index), TypeOverride.exactly(result.landing().get(index))))
                .toList();
        this.schema = new Schema(
                IntStream.range(0, names.size())
                        .mapToObj(index ->
                                new Column(names.get(index), types.get(index).type()))
                        .toList(),
                result.stored().keys());
        schema.keys().forEach(key -> types.get(schema.indexOf(key)).requireExactKey(key));
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Origin origin() {
        return new Origin("DuckDB", "curated", table, "", null, false, notes);
    }

    @Override
    public List<Unreadable> unreadable() {
        return List.of();
    }

    @Override
    public Probe probe(@Nullable Floor floor) {
        throw new IllegalStateException("A curated table has no watermark");
    }

    @Override
    public void tryReading() {}

    @Override
    public Optional<String> markColumn() {
        return Optional.empty();
    }

    @Override
    public Slices slice(ReadScope scope) {
        ParquetReader file = new ParquetReader(FileRanges.of(result.file()));
        return new Slices(List.of(Slice.whole(consumer -> read(file, scope, consumer))), false, file.rows());
    }

    private void read(ParquetReader file, ReadScope scope, Consumer<Batch> consumer) {
        List<ValueWriter> writers = types.stream()
                .map(type -> new ValueWriter(type, scope.maxValueBytes()))
                .toList();
        Vector[] vectors = writers.stream().map(ValueWriter::vector).toArray(Vector[]::new);
        file.read(result.stored(), batch -> {
            for (int column = 0; column < vectors.length; column++) {
                vectors[column].clear();
                convert(batch, column, writers.get(column), scope);
            }
            consumer.accept(batch.withColumns(vectors));
        });
    }

    private void convert(Batch batch, int column, ValueWriter to, ReadScope scope) {
        String name = schema.columns().get(column).name();
        ColumnType stored = result.stored().type(column);
        Vector from = batch.columns()[column];
        if (schema.keys().contains(name) && from.hasNulls(0, batch.rows())) {
            throw new Failure(
                    "Key column '%s' is NULL in a row of the result. Leave such rows out, or choose other keys."
                            .formatted(name));
        }
        boolean skipped = scope.skipped().contains(name);
        for (int row = 0; row < batch.rows(); row++) {
            try {
                if (skipped) {
                    to.putNull();
                } else {
                    Values.copy(stored, from, row, to);
                }
            } catch (ValueDoesNotFitException e) {
                boolean showsKey = schema.keyed() && Collections.disjoint(schema.keys(), scope.concealed());
                throw e.in(
                        name,
                        showsKey
                                ? Message.format(
                                        "at key %s",
                                        Message.value(result.stored().describeKey(batch.columns(), row)))
                                : Message.of("of the result"));
            }
        }
    }
}
