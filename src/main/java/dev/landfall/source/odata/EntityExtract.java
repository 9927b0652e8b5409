package dev.landfall.source.odata;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Extract;
import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Probe;
import dev.landfall.data.ReadScope;
import dev.landfall.data.RowLookup;
import dev.landfall.data.Schema;
import dev.landfall.data.SourceIdentity;
import dev.landfall.data.Watermark;
import dev.landfall.source.http.HttpErrorException;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entity set as an extract, with one query for each company. */
record EntityExtract(
        ResolvedEntity resolved,
        List<Query> queries,
        @Nullable ParentQueries parents) implements Extract {
    /** A delta link has no number. This stands in for one, so that the planner knows when there is a link to go on from. */
    private static final Watermark TRACKED = new Watermark(Watermark.Kind.VERSION, BigDecimal.ZERO);

    EntityExtract within(ParentQueries ofParents) {
        return new EntityExtract(resolved, queries, ofParents);
    }

    @Override
    public Schema schema() {
        return resolved.schema();
    }

    @Override
    public Origin origin() {
        Entity.Leaf watermark = resolved.watermark();
        Origin.Tracking tracking = resolved.tracksChanges() ? new Origin.Tracking(null, Watermark.Kind.VERSION) : null;
        if (watermark != null) {
            tracking = new Origin.Tracking(watermark.name(), watermark.watermarkKind());
        }
        String connection = queries.get(0).client().settings.name();
        // A delta link keeps the $select that it began with.
        Stream<String> chosen = Stream.concat(
                queries.stream().map(query -> query.path() + resolved.source().path()),
                resolved.tracksChanges() ? resolved.entity().select().stream() : Stream.of());
        String filter = requireNonNullElse(resolved.source().filter(), "");
        List<String> selection =
                Stream.concat(Stream.of(connection, filter), chosen).toList();
        return new Origin(
                "OData", connection, resolved.entity().set(), Origin.digest(selection), tracking, false, List.of());
    }

    @Override
    public List<Unreadable> unreadable() {
        return resolved.entity().unreadable();
    }

    @Override
    public Optional<String> markColumn() {
        return Optional.ofNullable(resolved.watermark())
                .filter(leaf -> leaf.target().type().equals(leaf.ownType()))
                .map(Entity.Leaf::name);
    }

    @Override
    public Optional<SourceIdentity> identity() {
        return Optional.of(SourceIdentity.ofUrl(queries.get(0).client().settings.url()));
    }

    /** The companies share one database, so the first shows a restore of all. */
    @Override
    public Optional<RowLookup> lookup(Set<String> concealed) {
        return Optional.ofNullable(resolved.watermark())
                .flatMap(leaf -> EntityLookup.of(queries.get(0), leaf, concealed));
    }

    @Override
    public void tryReading() {
        if (parents != null) {
            Iterator<Query> all = parents.all();
            if (all.hasNext()) {
                tryReading(all.next());
            }
            return;
        }
        queries.forEach(this::tryReading);
        Entity.Leaf leaf = resolved.watermark();
        if (leaf == null) {
            return;
        }
        // A first load sends no condition, so one that the service refuses would show only in the second run.
        Watermark.Kind kind = leaf.watermarkKind();
        String condition = since(
                leaf, kind.temporal() ? probe(null, Instant.now()).now(kind) : new Watermark(kind, BigDecimal.ZERO));
        try {
            tryReading(queries.get(0).where(condition));
        } catch (HttpErrorException e) {
            throw e.isTransient()
                    ? e
                    : new Failure(
                            "'%s' refuses the filter of an incremental run, %s. %s"
                                    .formatted(resolved.entity().set(), condition, e.getMessage()),
                            e);
        }
    }

    private void tryReading(Query query) {
        query.firstRow(resolved.entity().select(), query.order(resolved.source().paging()), clock -> {});
    }

    @Override
    public Probe probe(@Nullable Floor floor) {
        Entity.Leaf leaf = resolved.watermark();
        if (leaf == null) {
            return probe(TRACKED, Instant.now());
        }
        List<Instant> clocks = new ArrayList<>();
        Optional<Watermark> newest = queries.stream()
                .flatMap(query -> newest(query, leaf, clocks).stream())
                .max(Comparator.naturalOrder());
        return probe(newest.orElse(null), clocks.get(0));
    }

    private static Probe probe(@Nullable Watermark newest, Instant clock) {
        return new Probe(newest, clock, LocalDateTime.ofInstant(clock, ZoneOffset.UTC), false, false);
    }

    /** One request, unless its answer is NULL or in the future. */
    private Optional<Watermark> newest(Query query, Entity.Leaf leaf, List<Instant> clocks) {
        Watermark.Kind kind = leaf.watermarkKind();
        List<String> select = List.of(Entity.top(leaf.path()));
        Optional<JsonNode> row = query.firstRow(select, leaf.highestFirst(), clocks::add);
        Watermark now = kind.temporal() ? probe(null, clocks.get(0)).now(kind) : null;
        Predicate<Watermark> usable = value -> now == null || value.compareTo(now) <= 0;
        Optional<Watermark> newest = watermarkOf(row, leaf).filter(usable);
        if (newest.isPresent() || row.isEmpty()) {
            return newest;
        }
        Query bounded = query.where(leaf.path() + (now == null ? " ne null" : " le " + literal(leaf, now)));
        return watermarkOf(bounded.firstRow(select, leaf.highestFirst(), clock -> {}), leaf)
                .filter(usable);
    }

    private static Optional<Watermark> watermarkOf(Optional<JsonNode> row, Entity.Leaf leaf) {
        try {
            return row.flatMap(found -> JsonRows.text(found, leaf))
                    .map(text -> Watermark.parse(leaf.watermarkKind(), text));
        } catch (IllegalArgumentException outsideTheCalendar) {
            return Optional.empty();
        }
    }

    private String literal(Entity.Leaf leaf, Watermark value) {
        String text = leaf.edm() == Edm.INT || leaf.edm() == Edm.LONG
                ? Long.toString(value.mark(RoundingMode.CEILING))
                : value.toString();
        return leaf.edm().literal(text, resolved.entity().v4());
    }

    /** Always ge, since a service may show fewer digits than it compares. The ledger drops what comes again. */
    private String since(Entity.Leaf leaf, Watermark value) {
        return leaf.path() + " ge " + literal(leaf, value)
                + (leaf.property().nullable() ? " or " + leaf.path() + " eq null" : "")
                + resolved.lastBlank()
                        .map(blank -> " or " + leaf.path() + " le " + literal(leaf, blank))
                        .orElse("");
    }

    @Override
    public Slices slice(ReadScope scope) {
        if (parents != null) {
            // The parent's rows may be others by the time that a read is resumed, so it is committed whole.
            Iterator<Query> all = parents.all();
            return new Slices(
                    all.hasNext() ? List.of(new PageSlice(resolved, scope, all, List.of())) : List.of(), true, 0);
        }
        Floor from = scope.from();
        Entity.Leaf leaf = resolved.watermark();
        String bookmark = scope.bookmark();

        if (resolved.tracksChanges() && from != null) {
            if (bookmark == null || bookmark.isEmpty()) {
                throw new RestartException(
                        "'%s' has no delta link yet, so all rows are read."
                                .formatted(resolved.entity().set()),
                        true);
            }
            return new Slices(
                    List.of(new DeltaSlice(
                            resolved, scope, queries.get(0).forValuesOf(scope.maxValueBytes()), bookmark)),
                    false,
                    0);
        }
        List<Query> bounded = from == null || leaf == null
                ? queries
                : queries.stream()
                        .map(query -> query.where(since(leaf, from.value())))
                        .toList();
        // A resumed read may have to start again, which only keys make harmless; and a stored link can show a key.
        List<String> ownKeys = resolved.entity().ownKeyNames();
        boolean resumable = resolved.keys().containsAll(ownKeys)
                && ownKeys.stream().noneMatch(scope.concealed()::contains)
                // Its delta link would come last, and miss what was deleted before a new start.
                && !(resolved.tracksChanges() && resolved.source().paging() == EntitySource.Paging.LINKS);
        List<String> paths = bounded.stream().map(Query::path).toList();
        int resumesAt =
                scope.resume().isEmpty() ? -1 : paths.indexOf(scope.resume().get(0));
        Iterator<Query> rest = bounded.listIterator(Math.max(0, resumesAt));
        return new Slices(
                List.of(new PageSlice(resolved, scope, rest, resumesAt < 0 ? List.of() : scope.resume())),
                !resumable,
                0);
    }
}
