package dev.landfall.source.odata;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.landfall.data.BadRow;
import dev.landfall.data.BadRowHandler;
import dev.landfall.data.Batch;
import dev.landfall.data.BatchPipe;
import dev.landfall.data.BytesVector;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Floor;
import dev.landfall.data.LongVector;
import dev.landfall.data.ReadScope;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.data.Watermark;
import dev.landfall.util.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes JSON rows into batches. A row is decoded first, and then kept or dropped. Not thread-safe. */
final class RowDecoder {
    /** A member of a row: a column, a complex value with members of its own, or neither. */
    private static final class Member {
        final Map<String, Member> members = new HashMap<>();
        int column = -1;
    }

    interface Producer {
        void fill(RowDecoder decoder) throws IOException;
    }

    private final Batch batch;
    private final BatchPipe pipe;
    /** Holds the last key of the batch that was last passed on. */
    private final Vector[] passedKey;

    private final ResolvedEntity resolved;
    private final ReadScope scope;
    private final Entity.Leaf[] leaves;
    private final ValueWriter[] writers;
    private final Member root = new Member();
    private final Edm[] types;
    private final Vector[] vectors;
    private final int[] ownKeys;
    private final int watermark;
    private final long firstDatedMark;
    private final long lowestMarkAllowed;
    private @Nullable ValueDoesNotFitException doesNotFit;
    private int doesNotFitColumn;

    /** The values of the last row that do not fit, as the service wrote them, by column. */
    private final Map<Integer, String> misfits = new HashMap<>();

    private RowDecoder(ResolvedEntity resolved, ReadScope scope, BatchPipe pipe) {
        Entity entity = resolved.entity();
        this.pipe = pipe;
        this.passedKey = resolved.schema().newVectors();
        this.resolved = resolved;
        this.scope = scope;
        this.leaves = entity.leaves().toArray(Entity.Leaf[]::new);
        this.writers = Stream.concat(
                        entity.leaves().stream().map(leaf -> new ValueWriter(leaf.target(), scope.maxValueBytes())),
                        Stream.of(new ValueWriter(ColumnType.STRING)).filter(company -> resolved.hasCompanies()))
                .toArray(ValueWriter[]::new);
        this.types = entity.leaves().stream().map(Entity.Leaf::edm).toArray(Edm[]::new);
        this.vectors = Stream.of(writers).map(ValueWriter::vector).toArray(Vector[]::new);
        this.batch = new Batch(vectors);
        this.ownKeys =
                entity.ownKeys().stream().mapToInt(entity.leaves()::indexOf).toArray();
        this.watermark = resolved.watermark() == null ? -1 : entity.leaves().indexOf(resolved.watermark());
        this.firstDatedMark =
                Floor.lowestMarkCovered(resolved.lastBlank().map(Floor::above).orElse(null));
        this.lowestMarkAllowed = lowestMarkAllowed(resolved, scope.from());
        entity.ignored().forEach(path -> place(path, -1));
        for (int column = 0; column < leaves.length; column++) {
            boolean unwanted = scope.skipped().contains(leaves[column].name())
                    && column != watermark
                    && !entity.ownKeys().contains(leaves[column]);
            place(leaves[column].path(), unwanted ? -1 : column);
        }
    }

    /** Hands the consumer every row that the producer keeps, or throws what either of them threw. */
    static void run(
            ResolvedEntity resolved, ReadScope scope, ODataClient client, Producer producer, Consumer<Batch> consumer) {
        try (BatchPipe pipe = new BatchPipe(consumer)) {
            RowDecoder decoder = new RowDecoder(resolved, scope, pipe);
            producer.fill(decoder);
            pipe.pass(decoder.batch);
            pipe.finish();
        } catch (IOException e) {
            throw client.broken(e);
        }
    }

    /** An old row that comes again replaces itself if it has a key. Without one, it would land twice. */
    private static long lowestMarkAllowed(ResolvedEntity resolved, @Nullable Floor from) {
        if (from == null || !resolved.keys().isEmpty()) {
            return Long.MIN_VALUE;
        }
        // A service may show fewer digits of a time than it compares.
        Watermark value = from.value();
        return Floor.lowestMarkRead(Floor.at(value.kind().temporal() ? value.earlierBy(Duration.ofMinutes(1)) : value));
    }

    private void place(String path, int column) {
        Member member = root;
        for (String part : path.split("/", -1)) {
            member = member.members.computeIfAbsent(part, any -> new Member());
        }
        member.column = column;
    }

    /** Reads the object that the parser is at, and returns a hash of its key. */
    long decode(JsonParser json, @Nullable String company) throws IOException {
        int row = batch.rows();
        doesNotFit = null;
        misfits.clear();
        readMembers(json, root, "");
        for (int column = 0; column < leaves.length; column++) {
            if (vectors[column].size() == row) {
                vectors[column].addNull();
            }
        }
        if (company != null) {
            writers[leaves.length].putString(company);
        }
        if (doesNotFit != null) {
            resolved.startOverIfStale().run();
            // Pages are followed by the key, so without it there is no going on.
            if (IntStream.of(ownKeys).anyMatch(misfits::containsKey)) {
                BadRowHandler.REFUSE.accept(asBadRow(doesNotFit));
            }
        }
        long hash = 0;
        for (int column : ownKeys) {
            Vector key = vectors[column];
            long part = key instanceof BytesVector bytes
                    ? Hashing.xxh3_64().hashBytesToLong(bytes.data(), bytes.offset(row), bytes.length(row))
                    : ((LongVector) key).get(row);
            hash = Hashing.xxh3_64().hashLongLongToLong(hash, part);
        }
        return hash;
    }

    private BadRow asBadRow(ValueDoesNotFitException cause) {
        List<Column> columns = resolved.schema().columns();
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            values.put(
                    columns.get(column).name(),
                    misfits.containsKey(column)
                            ? misfits.get(column)
                            : Values.text(columns.get(column).type(), vectors[column], batch.rows()));
        }
        values.keySet().removeAll(scope.concealed());
        return BadRow.of(
                cause,
                leaves[doesNotFitColumn].name(),
                BadRow.keyAmong(values, resolved.entity().ownKeyNames()),
                values);
    }

    private void readMembers(JsonParser json, Member parent, String prefix) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            Member member = parent.members.get(name);
            JsonToken value = json.nextToken();
            if (member == null) {
                requireIgnorable(name, prefix);
                json.skipChildren();
            } else if (isWanted(member)) {
                readColumn(json, member.column);
            } else if (value == JsonToken.START_OBJECT && !member.members.isEmpty()) {
                readMembers(json, member, prefix + name + "/");
            } else {
                json.skipChildren();
            }
        }
    }

    private boolean isWanted(Member member) {
        return member.column >= 0 && vectors[member.column].size() == batch.rows();
    }

    private void requireIgnorable(String name, String prefix) {
        if (!name.contains("@")
                && !name.startsWith("__")
                && !name.startsWith("#")
                && resolved.entity().select().isEmpty()) {
            resolved.startOverIfStale().run();
            throw new Failure(
                    "A row of '%s' has the property '%s', which $metadata does not declare. Name the properties to land in select."
                            .formatted(resolved.entity().set(), prefix + name));
        }
    }

    /** A value that does not fit is reported at the end of its row, when the key is known. */
    private void readColumn(JsonParser json, int column) throws IOException {
        int depth = json.getParsingContext().getNestingDepth()
                - (json.currentToken().isStructStart() ? 1 : 0);
        try {
            types[column].read(json, writers[column]);
        } catch (ValueDoesNotFitException e) {
            misfits.put(column, json.currentToken().isScalarValue() ? json.getText() : "(unreadable)");
            // Out of what is left of a nested value.
            while (json.getParsingContext().getNestingDepth() > depth) {
                json.nextToken();
            }
            if (doesNotFit == null) {
                doesNotFit = e;
                doesNotFitColumn = column;
            }
        }
    }

    void keep(boolean deleted) {
        long mark = mark();
        long dated = mark < firstDatedMark ? Batch.UNDATED : mark;
        if (dated < lowestMarkAllowed) {
            throw new Failure(
                    "'%s' ignores $filter on its watermark, so old rows would land twice. Remove appendOnly, or name another watermarkColumn."
                            .formatted(resolved.entity().set()));
        }
        if (doesNotFit != null && !deleted) {
            scope.badRows().accept(asBadRow(doesNotFit));
            batch.endRejectedRow();
        } else {
            batch.endRow(resolved.tracksChanges() ? Long.MIN_VALUE : dated, deleted);
        }
        if (batch.isFull()) {
            for (int column : ownKeys) {
                passedKey[column].clear();
                passedKey[column].add(vectors[column], batch.rows() - 1);
            }
            pipe.pass(batch);
        }
    }

    private long mark() {
        if (watermark < 0) {
            return Batch.UNDATED;
        }
        Entity.Leaf leaf = leaves[watermark];
        if (leaf.target().type().equals(leaf.ownType())) {
            return Watermark.markOf(leaf.ownType(), writers[watermark].vector(), batch.rows());
        }
        try {
            ValueWriter own = new ValueWriter(leaf.ownType());
            Values.copy(leaf.target().type(), writers[watermark].vector(), batch.rows(), own);
            return Watermark.markOf(leaf.ownType(), own.vector(), 0);
        } catch (ValueDoesNotFitException irregular) {
            return Batch.UNDATED;
        }
    }

    /** The key of the row that was last kept, as text; empty if there is none. */
    List<String> lastKey() {
        Vector[] from = batch.rows() == 0 ? passedKey : vectors;
        return IntStream.of(ownKeys)
                .filter(column -> from[column].size() > 0)
                .mapToObj(
                        column -> Values.display(leaves[column].target().type(), from[column], from[column].size() - 1))
                .toList();
    }

    void drop() {
        Stream.of(batch.columns()).forEach(column -> column.truncate(batch.rows()));
    }
}
