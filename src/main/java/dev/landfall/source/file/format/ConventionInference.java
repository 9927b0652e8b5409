package dev.landfall.source.file.format;

import static java.util.stream.Collectors.toSet;

import dev.landfall.source.file.format.AmbiguousValue.Side;
import java.io.IOException;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which of two conventions a file follows for one kind of value, column by column. An ambiguous value is read as the
 * column's other values show, or else as the other columns' do.
 */
final class ConventionInference<T> {
    /** Enough for a column that mixes the two to show it. One that shows it later is refused then. */
    private static final int ROWS_AHEAD = 1000;

    record Place(long line, int column) {}

    private final SourceFile sourceFile;
    private final Function<String, AmbiguousValue<T>> reader;
    private final @Nullable Side declared;

    /** Whether a value is good enough evidence for other columns than its own. */
    private final Predicate<T> appliesToFile;

    private final BitSet lookedAt = new BitSet();
    private final @Nullable Side[] inferred = new Side[Limits.COLUMNS + 1];

    private @Nullable Place assumed;

    ConventionInference(
            SourceFile sourceFile,
            Function<String, AmbiguousValue<T>> reader,
            Predicate<T> appliesToFile,
            @Nullable Side declared) {
        this.appliesToFile = appliesToFile;
        this.sourceFile = sourceFile;
        this.reader = reader;
        this.declared = declared;
    }

    /** What is known without looking further. */
    @Nullable
    Side known(int column) {
        return declared != null ? declared : inferred[column];
    }

    /** Empty if the value could mean two things, or goes against the others. {@code usual} applies if nothing shows. */
    Optional<T> read(AmbiguousValue<T> candidates, int column, long line, @Nullable Side usual) {
        if (candidates.isAmbiguous() && declared == null) {
            if (!lookedAt.get(column)) {
                lookedAt.set(column);
                inferred[column] = infer(column, line, usual).orElse(null);
            }
            return Optional.ofNullable(known(column)).flatMap(candidates::by);
        }
        return Optional.ofNullable(known(column)).map(candidates::by).orElseGet(candidates::either);
    }

    /** The first value that was read in the first way, though its own column does not show that. */
    Optional<Place> assumed() {
        return Optional.ofNullable(assumed);
    }

    private Optional<Side> infer(int column, long line, @Nullable Side usual) {
        Map<Integer, Set<Side>> byColumn = new HashMap<>();
        Set<Integer> otherKinds = new HashSet<>();
        try (Records records = sourceFile.open()) {
            long ahead = 0;
            for (Cells cells = records.next();
                    cells != null && (ahead < ROWS_AHEAD || byColumn.isEmpty());
                    cells = records.next()) {
                ahead += cells.line > line ? 1 : 0;
                for (int cell = 0; cell < cells.count; cell++) {
                    int at = cells.column(cell);
                    if (otherKinds.contains(at)
                            || (at != column && at < records.constantColumns())
                            || cells.form(cell).compareTo(Cells.Form.TEXT) > 0
                            || cells.isBlank(cell)
                            || sourceFile.isNull(cells, cell)) {
                        continue;
                    }
                    AmbiguousValue<T> candidates = reader.apply(AmbiguousValue.strip(cells.text(cell)));
                    Side side = candidates.evidence().orElse(null);
                    if (side != null
                            && (at == column
                                    || candidates.either().filter(appliesToFile).isPresent())) {
                        byColumn.computeIfAbsent(at, any -> EnumSet.noneOf(Side.class))
                                .add(side);
                    }
                    if (candidates.isUnparsable() && at != column) {
                        otherKinds.add(at);
                        byColumn.remove(at);
                    }
                }
            }
        } catch (IOException e) {
            throw SourceFile.unreadable(e);
        }
        Set<Side> sides = byColumn.containsKey(column)
                ? byColumn.get(column)
                : byColumn.values().stream().flatMap(Set::stream).collect(toSet());
        if (!byColumn.containsKey(column)
                && assumed == null
                && (sides.isEmpty() ? usual != null : sides.equals(Set.of(Side.FIRST)))) {
            assumed = new Place(line, column);
        }
        return sides.isEmpty()
                ? Optional.ofNullable(usual)
                : sides.stream().findFirst().filter(side -> sides.size() == 1);
    }
}
