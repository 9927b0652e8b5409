package dev.landfall.source.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Probe;
import dev.landfall.data.ReadScope;
import dev.landfall.data.RowLookup;
import dev.landfall.data.Schema;
import dev.landfall.data.SourceIdentity;
import dev.landfall.data.Watermark;
import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.source.jdbc.dialect.Sql;
import dev.landfall.util.Failure;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A relation as an extract. */
final class JdbcExtract implements Extract {
    private final Database database;
    private final JdbcSource source;
    private final Relation relation;
    private final @Nullable ChangeTracking changes;
    private final @Nullable Field splitColumn;
    private final Origin origin;

    /** From where the probe found no row. */
    private @Nullable Floor emptyFrom;

    JdbcExtract(Database database, JdbcSource source, Relation relation) {
        this.database = database;
        this.source = source;
        this.relation = relation;
        this.changes = source.changeTracking() ? new ChangeTracking(database, relation) : null;
        this.splitColumn = source.splitColumn() == null ? null : relation.field(source.splitColumn(), "splitColumn");
        if (splitColumn != null && !splitColumn.mapping().canSplit()) {
            throw new Failure("splitColumn '%s' has type %s, which cannot be divided into ranges. Name another column."
                    .formatted(splitColumn.name(), splitColumn.source().typeName()));
        }
        this.origin = describeOrigin();
    }

    @Override
    public Schema schema() {
        return relation.schema();
    }

    @Override
    public List<Unreadable> unreadable() {
        return relation.unreadable();
    }

    @Override
    public Origin origin() {
        return origin;
    }

    private Origin describeOrigin() {
        Field watermark = relation.watermark();
        Origin.Tracking tracking = null;
        if (changes != null) {
            tracking = new Origin.Tracking(null, Watermark.Kind.VERSION);
        } else if (watermark != null) {
            tracking = new Origin.Tracking(
                    watermark.name(), watermark.mapping().watermark().orElseThrow());
        }
        return new Origin(
                database.dialect().product(),
                database.settings().name(),
                source.table() == null ? "query" : source.table().toString(),
                Origin.digest(
                        List.of(database.settings().name(), relation.from(), requireNonNullElse(source.where(), ""))),
                tracking,
                relation.keysEnforced(),
                relation.caveats());
    }

    @Override
    public Probe probe(@Nullable Floor floor) {
        return database.with(session -> changes != null ? changes.probe(session, floor) : probeColumn(session, floor));
    }

    /** SQL Server reads under locks unless its database allows snapshots. */
    @Override
    public boolean mayRepeatRows() {
        return database.dialect().grammar() == Grammar.TRANSACT;
    }

    @Override
    public Optional<SourceIdentity> identity() {
        return Optional.of(database.identity(source.table() == null ? "" : relation.from()));
    }

    @Override
    public Optional<RowLookup> lookup(Set<String> concealed) {
        return relation.watermark() == null || !database.dialect().skipsRows()
                ? Optional.empty()
                : Optional.of(new JdbcRowLookup(database, relation, concealed));
    }

    private Probe probeColumn(Session session, @Nullable Floor floor) throws SQLException {
        WatermarkProbe column = new WatermarkProbe(session, relation);
        Optional<Probe> idle = column.ifIdle(floor);
        emptyFrom = idle.isPresent() ? floor : null;
        return idle.isPresent() ? idle.get() : column.probe(floor);
    }

    @Override
    public Slices slice(ReadScope scope) {
        Floor from = scope.from();
        if (changes != null && from != null) {
            Slice changed = new QuerySlice(List.of(), consumer -> changes.readSince(from, scope, consumer));
            return new Slices(List.of(changed), false, 0);
        }
        if (emptyFrom != null && !Floor.isBelow(from, emptyFrom)) {
            return new Slices(List.of(), false, 0);
        }
        Slicer slicer = new Slicer(relation, scope, splitColumn);
        Slicer.Division division = database.with(slicer::divide);
        List<Slice> slices =
                division.ranges().stream().map(range -> slice(range, scope)).toList();
        return new Slices(slices, division.mayShareKeys(), division.estimatedRows());
    }

    private Slice slice(Slicer.Range range, ReadScope scope) {
        return new QuerySlice(range.rest(), consumer -> {
            RowReader reader = new RowReader(relation, scope, changes != null);
            Sql from = relation.rows(range.conditions());
            database.with(session -> reader.read(reader.open(session, from), false, consumer));
        });
    }

    private record QuerySlice(List<String> rest, Consumer<Consumer<Batch>> query) implements Slice {
        @Override
        public void read(Consumer<Batch> consumer) {
            query.accept(consumer);
        }
    }

    @Override
    public void tryReading() {
        database.with(session -> session.countUpTo(relation.rows(List.of()), 1));
    }

    @Override
    public Optional<String> markColumn() {
        return Optional.ofNullable(relation.watermark())
                .filter(Field::keepsType)
                .map(Field::name);
    }
}
