package dev.landfall.load.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract;
import dev.landfall.data.ExtractTraits;
import dev.landfall.data.Feed;
import dev.landfall.data.Origin;
import dev.landfall.data.Schema;
import dev.landfall.data.TypeOverride;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the source's columns map onto the landed table. Fabric can add a column but never change one, so the landed
 * schema only grows, and every file carries all of it in one order.
 *
 * @param sourceOf for each landed column, its index in the source, or -1
 * @param changed landed columns that the source has gained or lost since the last commit
 * @param grew whether the landed schema has columns that no file has had yet
 * @param traced whether the source supplies an audit column of its own
 */
public record SchemaMapping(
        Schema source,
        Schema landed,
        List<Integer> sourceOf,
        boolean audited,
        List<Integer> changed,
        boolean grew,
        boolean traced,
        ExtractTraits traits) {

    /** Refuses, before anything is written, whatever Fabric would choke on later. */
    static SchemaMapping of(
            Extract extract, Checkpoint.@Nullable LandedColumns previous, boolean audited, List<String> reserved) {
        Schema source = extract.schema();
        refuseUnreadable(extract.unreadable());
        List<Column> wanted = Stream.concat(
                        source.columns().stream(), audited ? AuditColumns.COLUMNS.stream() : Stream.of())
                .toList();
        refuseClashes(wanted, reserved);

        List<Column> columns =
                new ArrayList<>(previous == null ? List.of() : previous.schema().columns());
        int before = columns.size();
        for (Column column : wanted) {
            int index = indexOf(columns, column.name());
            if (index < 0) {
                columns.add(column);
            } else {
                refuseChange(columns.get(index), column);
            }
        }
        List<String> keys = previous == null ? source.keys() : previous.schema().keys();
        List<Integer> sourceOf = columns.stream()
                .map(column -> indexOf(source.columns(), column.name()))
                .toList();
        List<Integer> changed = IntStream.range(0, previous == null ? 0 : columns.size())
                .filter(index -> {
                    boolean had = index < before
                            && !requireNonNull(previous)
                                    .absent()
                                    .contains(columns.get(index).name());
                    return had != (sourceOf.get(index) >= 0);
                })
                .boxed()
                .toList();
        return new SchemaMapping(
                source,
                new Schema(columns, keys),
                sourceOf,
                audited,
                changed,
                columns.size() > before,
                audited && extract.feed().isPresent(),
                extract.traits());
    }

    private static void refuseUnreadable(List<Extract.Unreadable> unreadable) {
        if (!unreadable.isEmpty()) {
            Extract.Unreadable first = unreadable.get(0);
            if (first.refusal() != null) {
                throw new Failure(first.refusal());
            }
            throw new Failure(
                    "Column '%s' has type %s, which Landfall does not know. Land it as text with %s, or leave it out with drop-columns."
                            .formatted(
                                    first.name(),
                                    first.sourceType(),
                                    TypeOverride.example(first.name(), ColumnType.STRING)));
        }
    }

    private static void refuseClashes(List<Column> columns, List<String> reserved) {
        if (columns.isEmpty()) {
            throw new Failure("The table has no columns to land. Drop fewer columns.");
        }
        Map<String, String> seen = new HashMap<>();
        reserved.forEach(name -> seen.put(Names.fold(name), name));
        for (Column column : columns) {
            if (column.name().isBlank()) {
                throw new Failure("A column has no name. Give it an alias in the query.");
            }
            String earlier = seen.put(Names.fold(column.name()), column.name());
            if (earlier != null) {
                throw new Failure("Columns '%s' and '%s' would be one column in Fabric. Rename or drop one of them."
                        .formatted(earlier, column.name()));
            }
        }
    }

    private static void refuseChange(Column landed, Column now) {
        if (landed.hashedWith() == null && now.hashedWith() != null) {
            // A reseed would leave the clear values in a Delta table's earlier versions.
            throw new Failure(
                    ("Column '%s' has landed unhashed. Remove the step, or delete the table with its clear values, "
                                    + "so that the next run lands it again: landfall drop ID --yes")
                            .formatted(now.name()));
        }
        if (!Objects.equals(landed.hashedWith(), now.hashedWith())) {
            throw new Failure(
                    ("Column '%s' is no longer hashed as it was when it landed, so old and new values would not "
                                    + "match. Restore the step and its salt, or rebuild the table with: landfall reseed ID --yes")
                            .formatted(now.name()));
        }
        if (!now.type().fitsIn(landed.type())) {
            throw new Failure(
                    ("Column '%s' landed as %s and is now %s, but Fabric cannot change a type. Keep the landed "
                                    + "type with %s, or rebuild the table with: landfall reseed ID --yes")
                            .formatted(
                                    now.name(),
                                    landed.type(),
                                    now.type(),
                                    TypeOverride.example(now.name(), landed.type())));
        }
    }

    private static int indexOf(List<Column> columns, String name) {
        String folded = Names.fold(name);
        return IntStream.range(0, columns.size())
                .filter(index -> Names.fold(columns.get(index).name()).equals(folded))
                .findFirst()
                .orElse(-1);
    }

    /** Where a source column lands, if it keeps its type there. */
    public OptionalInt landsUnchanged(String name) {
        int index = sourceOf.indexOf(source.indexOf(name));
        return landed.type(index).equals(source.type(source.indexOf(name)))
                ? OptionalInt.of(index)
                : OptionalInt.empty();
    }

    /** The landed columns that the source supplies. */
    public List<Integer> supplied() {
        return IntStream.range(0, sourceOf.size())
                .filter(index -> sourceOf.get(index) >= 0)
                .filter(index -> !traced || !landed.columns().get(index).name().equals(Feed.SOURCE_FILE))
                .boxed()
                .toList();
    }

    Checkpoint.LandedColumns shapeAfter(@Nullable Checkpoint previous, boolean backfillDue) {
        return new Checkpoint.LandedColumns(
                landed,
                previous == null ? landed.columns().size() : previous.shape().firstColumns(),
                absent(),
                backfillDue,
                traits.inferred(),
                rowSteps());
    }

    /** Whether the landed rows were computed or chosen by other steps than the route has now. */
    boolean hasOtherStepsThan(@Nullable Checkpoint previous) {
        return previous != null && !Objects.equals(previous.shape().rowSteps(), rowSteps());
    }

    private @Nullable String rowSteps() {
        return traits.rowSteps().isEmpty() ? null : Origin.digest(traits.rowSteps());
    }

    /** {@code readsAll} says whether the pass reads every row, and so sends again each that had a lost column. */
    List<String> notes(boolean readsAll) {
        if (!landed.keyed()) {
            return notes("New rows have NULL there, and landed rows keep their values.");
        }
        return notes(
                readsAll
                        ? "This run sets it to NULL in every row that it reads."
                        : "It becomes NULL in each row that is sent again, and the others keep their values until a reseed.");
    }

    /** {@code effect} says what becomes of a lost column's values. */
    List<String> notes(String effect) {
        List<String> notes = new ArrayList<>();
        gained().forEach(name -> notes.add("New column '%s'.".formatted(name)));
        lost().forEach(name ->
                notes.add("Column '%s' is gone, at the source or by a step. %s".formatted(name, effect)));
        if (grew && gained().size() == 1 && lost().size() == 1) {
            notes.add(
                    "If '%1$s' was renamed to '%2$s', keep its values in one column with the step rename-columns, from '%2$s' to '%1$s'."
                            .formatted(lost().get(0), gained().get(0)));
        }
        return notes;
    }

    /** What the source has gained and lost, for people. */
    public List<String> changes() {
        return Stream.concat(
                        gained().stream().map("column '%s' is new"::formatted),
                        lost().stream().map("column '%s' is gone"::formatted))
                .toList();
    }

    private List<String> absent() {
        return names(IntStream.range(0, sourceOf.size()).boxed(), false);
    }

    List<String> gained() {
        return names(changed.stream(), true);
    }

    private List<String> lost() {
        return names(changed.stream(), false);
    }

    private List<String> names(Stream<Integer> indexes, boolean supplied) {
        return indexes.filter(index -> (sourceOf.get(index) >= 0) == supplied)
                .map(index -> landed.columns().get(index).name())
                .toList();
    }
}
