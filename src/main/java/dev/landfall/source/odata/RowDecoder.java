package dev.landfall.source.odata;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.landfall.table.Batch;
import dev.landfall.table.BytesVector;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Failure;
import dev.landfall.table.Floor;
import dev.landfall.table.LongVector;
import dev.landfall.table.Misfit;
import dev.landfall.table.Schema;
import dev.landfall.table.Scope;
import dev.landfall.table.ValueWriter;
import dev.landfall.table.Values;
import dev.landfall.table.Vector;
import dev.landfall.table.Watermark;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes JSON rows into one batch. A row is decoded first, and then kept or dropped. Not thread-safe. */
final class RowDecoder {
    /** A member of a row: a column, a complex value with members of its own, or neither. */
    private record Member(int column, Map<String, Member> members) {
        static final Member IGNORED = new Member(-1, Map.of());
    }

    final Batch batch;
    private final Shape shape;
    private final Scope scope;
    private final Entity.Leaf[] leaves;
    private final ValueWriter[] writers;
    private final Map<String, Member> members = new HashMap<>();
    private final int[] ownKeys;
    private final int watermark;
    private final long firstDatedMark;
    private @Nullable Misfit misfit;
    private int misfitColumn;

    RowDecoder(Shape shape, Scope scope) {
        Entity entity = shape.entity();
        this.shape = shape;
        this.scope = scope;
        this.leaves = entity.leaves().toArray(Entity.Leaf[]::new);
        this.writers = Stream.concat(
                        entity.leaves().stream().map(leaf -> new ValueWriter(leaf.target(), scope.maxValueBytes())),
                        Stream.of(new ValueWriter(ColumnType.STRING)).filter(company -> shape.hasCompanies()))
                .toArray(ValueWriter[]::new);
        this.batch = new Batch(Stream.of(writers).map(ValueWriter::vector).toArray(Vector[]::new));
        this.ownKeys =
                entity.ownKeys().stream().mapToInt(entity.leaves()::indexOf).toArray();
        this.watermark = shape.watermark() == null ? -1 : entity.leaves().indexOf(shape.watermark());
        this.firstDatedMark =
                Floor.lowestMarkCovered(shape.lastBlank().map(Floor::above).orElse(null));
        entity.ignored().forEach(path -> place(path, Member.IGNORED));
        for (int column = 0; column < leaves.length; column++) {
            boolean unwanted = scope.skipped().contains(leaves[column].name())
                    && column != watermark
                    && !entity.ownKeys().contains(leaves[column]);
            place(leaves[column].path(), unwanted ? Member.IGNORED : new Member(column, Map.of()));
        }
    }

    private void place(String path, Member member) {
        Map<String, Member> level = members;
        String[] parts = path.split("/", -1);
        for (int depth = 0; depth < parts.length - 1; depth++) {
            level = level.computeIfAbsent(parts[depth], any -> new Member(-1, new HashMap<>())).members;
        }
        level.put(parts[parts.length - 1], member);
    }

    /** Reads the object that the parser is at, and returns a hash of its key. */
    long decode(JsonParser json, @Nullable String company) throws IOException {
        int row = batch.rows();
        readMembers(json, members, "");
        for (int column = 0; column < leaves.length; column++) {
            if (writers[column].vector().size() == row) {
                writers[column].putNull();
            }
        }
        if (company != null) {
            writers[leaves.length].putString(company);
        }
        if (misfit != null) {
            shape.startOverIfStale().run();
            Schema schema = shape.schema();
            List<String> keys =
                    shape.entity().ownKeys().stream().map(Entity.Leaf::name).toList();
            boolean hidden = keys.stream().anyMatch(scope.concealed()::contains);
            throw misfit.in(
                    leaves[misfitColumn].name(),
                    "at key "
                            + (hidden
                                    ? "(hidden)"
                                    : new Schema(schema.columns(), keys).describeKey(batch.columns(), row)));
        }
        long hash = 0;
        for (int column : ownKeys) {
            Vector key = writers[column].vector();
            long part = key instanceof BytesVector bytes
                    ? Hashing.xxh3_64().hashBytesToLong(bytes.data(), bytes.offset(row), bytes.length(row))
                    : ((LongVector) key).get(row);
            hash = Hashing.xxh3_64().hashLongLongToLong(hash, part);
        }
        return hash;
    }

    private void readMembers(JsonParser json, Map<String, Member> known, String prefix) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            Member member = known.get(name);
            if (member == null
                    && !name.contains("@")
                    && !name.startsWith("__")
                    && !name.startsWith("#")
                    && shape.entity().select().isEmpty()) {
                shape.startOverIfStale().run();
                throw new Failure(
                        "A row of '%s' has the property '%s', which $metadata does not declare. Name the properties to land in select."
                                .formatted(shape.entity().set(), prefix + name));
            }
            if (member != null
                    && member.column >= 0
                    && writers[member.column].vector().size() == batch.rows()) {
                readColumn(json, member.column);
            } else if (member != null && !member.members.isEmpty() && value == JsonToken.START_OBJECT) {
                readMembers(json, member.members, prefix + name + "/");
            } else {
                json.skipChildren();
            }
        }
    }

    /** A value that does not fit is reported at the end of its row, when the key is known. */
    private void readColumn(JsonParser json, int column) throws IOException {
        try {
            leaves[column].edm().read(json, writers[column]);
        } catch (Misfit e) {
            if (misfit == null) {
                misfit = e;
                misfitColumn = column;
            }
        }
    }

    void keep(boolean deleted) {
        long mark = mark();
        long dated = mark < firstDatedMark ? Batch.UNDATED : mark;
        batch.endRow(shape.tracksChanges() ? Long.MIN_VALUE : dated, deleted);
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
        } catch (Misfit irregular) {
            return Batch.UNDATED;
        }
    }

    List<String> lastKey() {
        return IntStream.of(ownKeys)
                .mapToObj(column ->
                        Values.display(leaves[column].target().type(), writers[column].vector(), batch.rows() - 1))
                .toList();
    }

    void drop() {
        Stream.of(batch.columns()).forEach(column -> column.truncate(batch.rows()));
    }
}
