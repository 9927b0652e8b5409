package dev.landfall.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.data.ReadScope;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.source.jdbc.dialect.Sql;
import dev.landfall.source.jdbc.dialect.WireFormat;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Divides a read into ranges of about equal row counts, by stepping through the split columns in the database's own
 * order. With columns (a, b) and a cut at (1, 'x'), the first range ends with {@code a <= 1 AND (a < 1 OR b <= 'x')}
 * and the next begins with {@code a >= 1 AND (a > 1 OR b > 'x')}. Rows with a NULL in any of the columns are in no
 * range, so they get a slice of their own.
 */
final class Slicer {
    /** The step doubles after this many cuts, so that their list stays short whatever the table's size. */
    private static final int CUTS_PER_STEP = 64;

    private static final int SAMPLES_PER_SLICE = 50;

    /** Precedes the number of split columns since format 2, which compares some text in another order. */
    private static final String FORMAT_TWO = "2:";

    /** {@code rest} is the number of split columns, their names, then the values of each cut from this range's end. */
    record Range(List<Sql> conditions, List<String> rest) {}

    record Division(List<Range> ranges, boolean mayShareKeys, long estimatedRows) {}

    private record CountedCut(long key, boolean isPastEnd) {}

    private final Relation relation;
    private final ReadScope scope;
    private final List<Field> columns;

    Slicer(Relation relation, ReadScope scope, @Nullable Field splitColumn) {
        this.relation = relation;
        this.scope = scope;
        this.columns = scope.resume().isEmpty() ? choose(splitColumn) : resumed(scope.resume());
    }

    /** A half-done load must go on in the order in which it began, or rows near its last cut would be skipped. */
    private List<Field> resumed(List<String> rest) {
        boolean formatOne = !rest.get(0).startsWith(FORMAT_TWO);
        return rest.subList(1, 1 + Integer.parseInt(rest.get(0).replace(FORMAT_TWO, ""))).stream()
                .map(name -> relation.field(name, "The half-done load"))
                .map(field -> formatOne ? field.with(field.mapping().asInFormatOne()) : field)
                .toList();
    }

    /**
     * An update can move a row from a range that is still unread to one that is done. A pass that deletes what it
     * does not see therefore splits only by key.
     */
    private List<Field> choose(@Nullable Field splitColumn) {
        List<Field> keys = relation.keys();
        List<Field> candidates =
                keys.isEmpty() ? Stream.ofNullable(relation.watermark()).toList() : keys;
        if (splitColumn != null && (keys.isEmpty() || !scope.findsDeletes() || keys.contains(splitColumn))) {
            candidates = List.of(splitColumn);
        }
        // Cuts are kept in the landing zone, where a concealed column's values must not appear.
        return candidates.stream()
                .takeWhile(field ->
                        field.mapping().canSplit() && !scope.concealed().contains(field.name()))
                .toList();
    }

    Division divide(Session session) throws SQLException {
        if (!scope.resume().isEmpty()) {
            List<List<String>> cuts = new ArrayList<>();
            for (int at = 1 + columns.size(); at < scope.resume().size(); at += columns.size()) {
                cuts.add(scope.resume().subList(at, at + columns.size()));
            }
            // Without the first range, which ends at the first cut and is committed.
            List<Range> ranges = ranges(cuts).subList(1, cuts.size() + 1);
            return new Division(ranges, false, (long) ranges.size() * scope.rowsPerSlice());
        }
        long counted = countUpToOverASlice(session);
        if (counted == 0 && scope.from() != null) {
            // The count was a read of all that is new.
            return new Division(List.of(), false, 0);
        }
        List<List<String>> cuts = counted > scope.rowsPerSlice()
                        && !columns.isEmpty()
                        && session.dialect().skipsRows()
                ? findCuts(session)
                : List.of();
        if (cuts.isEmpty()) {
            return new Division(List.of(new Range(relation.within(scope), List.of())), false, counted);
        }
        boolean byKey = relation.keys().isEmpty()
                || (relation.keys().containsAll(columns) && columns.stream().allMatch(Field::keepsEveryDigit));
        return new Division(ranges(cuts), !byKey, (cuts.size() + 1L) * scope.rowsPerSlice());
    }

    /** A small count first, since a first cut by arithmetic spares the large one. */
    private long countUpToOverASlice(Session session) throws SQLException {
        Sql rows = relation.rows(relation.within(scope));
        long slice = scope.rowsPerSlice();
        if (scope.from() == null && canCount(slice)) {
            long few = session.countUpTo(rows, slice / SAMPLES_PER_SLICE);
            if (few < slice / SAMPLES_PER_SLICE) {
                return few;
            }
            if (cutByCounting(session, keysAfter(List.of()), slice)
                    .filter(cut -> !cut.isPastEnd)
                    .isPresent()) {
                return slice + 1;
            }
        }
        return session.countUpTo(rows, slice + 1);
    }

    /** Selects the split columns of the rows after the last cut. */
    private Sql keysAfter(List<List<String>> cuts) {
        Sql select = Field.selectAliased(columns, field -> field.mapping().selectOf(field.sql()));
        List<Sql> conditions = new ArrayList<>(relation.within(scope));
        conditions.add(Sql.of("NOT " + unordered()));
        if (!cuts.isEmpty()) {
            conditions.add(beyond(cuts.get(cuts.size() - 1), ">", ">"));
        }
        return select.plus(relation.rows(conditions));
    }

    private String order() {
        return columns.stream().map(Field::sql).collect(joining(", "));
    }

    private List<List<String>> findCuts(Session session) throws SQLException {
        List<WireFormat> wires =
                columns.stream().map(field -> field.mapping().wire()).toList();
        List<List<String>> cuts = new ArrayList<>();
        while (true) {
            long step = (long) scope.rowsPerSlice() << (cuts.size() / CUTS_PER_STEP);
            Sql rest = keysAfter(cuts);
            Optional<CountedCut> counted = canCount(step) ? cutByCounting(session, rest, step) : Optional.empty();
            if (counted.filter(CountedCut::isPastEnd).isPresent()) {
                return cuts;
            } else if (counted.isPresent()) {
                cuts.add(List.of(Long.toString(counted.get().key)));
                continue;
            }
            // Two rows, because a cut with nothing after it would leave an empty range.
            List<List<Optional<String>>> found;
            try {
                found = session.table(rest.plus(session.dialect().page(order(), step - 1, 2)), wires);
            } catch (ValueDoesNotFitException e) {
                // The read fails on the same value, and can name its column and row.
                return cuts;
            }
            if (found.size() < 2) {
                return cuts;
            }
            List<String> cut = found.get(0).stream().map(Optional::orElseThrow).toList();
            if (cuts.contains(cut) || !canBind(cut)) {
                return cuts;
            }
            cuts.add(cut);
        }
    }

    /**
     * Where a distinct integer key has few gaps, as a sample shows, the next cut is a sum and needs no walk through the
     * index. Gaps after the sample only make a slice smaller.
     */
    private Optional<CountedCut> cutByCounting(Session session, Sql rest, long step) throws SQLException {
        long sample = step / SAMPLES_PER_SLICE;
        String order = order();
        OptionalLong first = key(session, rest.plus(session.dialect().page(order, 0, 1)));
        OptionalLong sampled = key(session, rest.plus(session.dialect().page(order, sample, 1)));
        OptionalLong last = key(session, rest.plus(session.dialect().page(order + " DESC", 0, 1)));
        if (first.isEmpty() || sampled.isEmpty() || last.isEmpty() || first.getAsLong() > Long.MAX_VALUE - step) {
            return Optional.empty();
        }
        long cut = first.getAsLong() + step - 1;
        return Optional.of(new CountedCut(cut, cut >= last.getAsLong()))
                .filter(counted ->
                        counted.isPastEnd || sampled.getAsLong() <= first.getAsLong() + sample + sample / 10);
    }

    private boolean canCount(long step) {
        return step / SAMPLES_PER_SLICE >= 2
                && relation.keysEnforced()
                && relation.keys().equals(columns)
                && columns.size() == 1
                && columns.get(0).mapping().wire() == WireFormat.INTEGER;
    }

    private static OptionalLong key(Session session, Sql select) throws SQLException {
        return session.table(select, List.of(WireFormat.INTEGER)).stream()
                .flatMap(row -> row.get(0).stream())
                .mapToLong(Long::parseLong)
                .findFirst();
    }

    private boolean canBind(List<String> cut) {
        try {
            beyond(cut, ">", ">");
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** One range up to each cut, then the one after the last. The unordered rows go with the first. */
    private List<Range> ranges(List<List<String>> cuts) {
        String head = scope.resume().isEmpty()
                ? FORMAT_TWO + columns.size()
                : scope.resume().get(0);
        List<Range> ranges = new ArrayList<>();
        for (int index = 0; index <= cuts.size(); index++) {
            List<Sql> conditions = new ArrayList<>(relation.within(scope));
            if (index == 0) {
                Sql upTo = beyond(cuts.get(0), "<", "<=");
                conditions.add(
                        mayBeUnordered() ? upTo.plus(" OR " + unordered()).parenthesized() : upTo);
            } else {
                if (mayBeUnordered()) {
                    conditions.add(Sql.of("NOT " + unordered()));
                }
                conditions.add(beyond(cuts.get(index - 1), ">", ">"));
                if (index < cuts.size()) {
                    conditions.add(beyond(cuts.get(index), "<", "<="));
                }
            }
            List<String> rest = new ArrayList<>(List.of(head));
            columns.forEach(field -> rest.add(field.name()));
            cuts.subList(index, cuts.size()).forEach(rest::addAll);
            ranges.add(new Range(conditions, rest));
        }
        return ranges;
    }

    /** Compares the columns with a cut, in order: strictly but for the last one, which uses {@code last}. */
    private Sql beyond(List<String> cut, String strictly, String last) {
        int end = columns.size() - 1;
        Sql condition = columns.get(end).compare(last, cut.get(end));
        for (int index = end - 1; index >= 0; index--) {
            Field column = columns.get(index);
            Sql either = Sql.join(" OR ", List.of(column.compare(strictly, cut.get(index)), condition));
            Sql atLeast = column.compare(strictly + "=", cut.get(index));
            condition =
                    Sql.join(" AND ", List.of(atLeast, either.parenthesized())).parenthesized();
        }
        return condition;
    }

    private String unordered() {
        return columns.stream().map(Field::unordered).collect(joining(" OR ", "(", ")"));
    }

    /** The usual case, a primary key of plain values, keeps the simple conditions that indexes serve best. */
    private boolean mayBeUnordered() {
        return !relation.keysEnforced()
                || columns.stream()
                        .anyMatch(field -> !relation.primaryKey().contains(field.name())
                                || requireNonNull(field.mapping().comparison()).irregular() != null);
    }
}
