package dev.landfall.load;

import static java.util.stream.Collectors.toSet;

import dev.landfall.data.BadRowHandler;
import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract;
import dev.landfall.data.InferredColumns;
import dev.landfall.data.ReadScope;
import dev.landfall.data.RouteCaller;
import dev.landfall.data.Schema;
import dev.landfall.data.Spool;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.Vector;
import dev.landfall.ledger.KeySet;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.FoundColumn;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceContext;
import dev.landfall.util.Cancellation;
import dev.landfall.util.CancelledException;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import dev.landfall.util.RestartException;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads all rows of a table's parent from its source, and not from where they have landed. So the two need no order between them, and a
 * child never lacks the rows of a parent that is behind. Used once.
 */
final class ParentReader implements SourceContext {

    private static final int MOST_RESTARTS = 3;

    private final List<TableSpec> ancestors;
    private final TableSpec parent;
    private final Sources sources;
    private final RunContext run;
    private final TempFolder temp;
    private final List<SkippedFile> skippedFiles = new ArrayList<>();
    private final Map<String, FoundColumn> foundColumns = new LinkedHashMap<>();
    private @Nullable ParentRows grandparentRows;
    private int restarts;

    /** The first of the {@code ancestors} is read. */
    ParentReader(List<TableSpec> ancestors, Sources sources, RunContext run, TempFolder temp) {
        this.ancestors = ancestors;
        this.parent = ancestors.get(0);
        this.sources = sources;
        this.run = run;
        this.temp = temp;
    }

    ParentRows read(List<String> columns) {
        while (true) {
            Map<String, FoundColumn> foundBefore = Map.copyOf(foundColumns);
            try {
                return tryReading(columns);
            } catch (CancelledException e) {
                throw e;
            } catch (Failure e) {
                if (!(e instanceof RestartException)
                        || (foundColumns.equals(foundBefore) && restarts++ == MOST_RESTARTS)) {
                    String message = "Its parent '%s' cannot be read. %s".formatted(parent.id(), e.getMessage());
                    throw e.isTransient() ? Failure.transientFailure(message, e) : new Failure(message, e);
                }
            }
        }
    }

    private ParentRows tryReading(List<String> columns) {
        Extract extract = sources.open(parent, asText(columns), this);
        Schema schema = new Schema(
                columns.stream()
                        .map(name -> new Column(name, ColumnType.STRING))
                        .toList(),
                columns);
        KeySet.Builder distinct = new KeySet.Builder(schema, 0, temp);
        if (!extract.schema().columns().isEmpty()) {
            addValues(extract, columns, distinct);
        }
        if (!skippedFiles.isEmpty()) {
            throw new Failure(skippedFiles.get(0).reason(), null);
        }
        Spool spool = new Spool(temp);
        List<Spool.Frame> frames = new ArrayList<>();
        try (Spool.Handle handle = spool.open()) {
            distinct.build().forEach(schema, batch -> frames.add(handle.write(batch)));
        }
        return new ParentRows(schema, spool, frames);
    }

    /** As they are written, and not as a number or a time would print. */
    private ReadOptions asText(List<String> columns) {
        Map<String, TypeOverride> types = new LinkedHashMap<>(parent.read().types());
        for (String column : columns) {
            types.put(Names.match(column, types.keySet()).orElse(column), TypeOverride.exactly(ColumnType.STRING));
        }
        return new ReadOptions(parent.read().keys(), parent.read().appendOnly(), null, types);
    }

    private void addValues(Extract extract, List<String> columns, KeySet.Builder distinct) {
        List<String> all = extract.schema().names();
        List<String> wanted = columns.stream()
                .map(column -> Names.column(column, all, "The path"))
                .toList();
        Set<String> others = all.stream().filter(name -> !wanted.contains(name)).collect(toSet());
        LongAdder live = new LongAdder();
        LongAdder usable = new LongAdder();
        Consumer<Batch> add = batch -> {
            run.cancellation().throwIfCancelled();
            Vector[] values = wanted.stream()
                    .map(name -> batch.columns()[all.indexOf(name)])
                    .toArray(Vector[]::new);
            IntStream.range(0, batch.rows())
                    .filter(row -> !batch.isDeleted(row))
                    .forEach(row -> {
                        live.increment();
                        if (Stream.of(values).noneMatch(column -> column.isNull(row))) {
                            usable.increment();
                            distinct.add(values, row, 0, 0);
                        }
                    });
        };
        Extract.Slices slices = extract.slice(new ReadScope(
                null,
                null,
                null,
                true,
                List.of(),
                null,
                rowsToSample(),
                Integer.MAX_VALUE - 1,
                others,
                others,
                BadRowHandler.REFUSE));
        if (run.purpose().readsRows()) {
            slices.readAll(add);
        } else {
            slices.all().stream().limit(1).forEach(slice -> slice.read(add));
        }
        if (live.sum() > 0 && usable.sum() == 0) {
            throw new Failure("None of its rows has a value in %s. Check the names in the braces. %s"
                    .formatted(String.join(" and ", columns), Names.suggestion(columns.get(0), others)));
        }
    }

    @Override
    public Mode mode() {
        return Mode.WHOLE;
    }

    @Override
    public boolean isRestart() {
        return restarts > 0;
    }

    @Override
    public TempFolder temp() {
        return temp;
    }

    @Override
    public Optional<byte[]> sourceState() {
        return Optional.empty();
    }

    @Override
    public List<SkippedFile> skippedFiles() {
        return skippedFiles;
    }

    @Override
    public Cancellation cancellation() {
        return run.cancellation();
    }

    @Override
    public Optional<InferredColumns> inferredColumns() {
        return Optional.empty();
    }

    @Override
    public Map<String, FoundColumn> foundColumns() {
        return foundColumns;
    }

    /** Also the size of a slice, of which a check reads one. */
    @Override
    public int rowsToSample() {
        return run.purpose().readsRows() ? 1_000_000 : 100;
    }

    @Override
    public RouteCaller routes() {
        return sources.routes();
    }

    @Override
    public Iterator<List<String>> parentRows(List<String> columns) {
        if (grandparentRows == null) {
            grandparentRows =
                    new ParentReader(ancestors.subList(1, ancestors.size()), sources, run, temp).read(columns);
        }
        return grandparentRows.iterator();
    }
}
