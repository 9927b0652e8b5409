package dev.landfall.source.file.format;

import static java.util.stream.Collectors.toSet;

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
final class Convention<T> {
    /** Enough for a column that mixes the two to show it. One that shows it later is refused then. */
    private static final int ROWS_AHEAD = 1000;

    private final Document document;
    private final Function<String, Spelling<T>> reader;
    private final Spelling.@Nullable Side declared;

    /** Whether a value is a good enough clue for other columns than its own. */
    private final Predicate<T> speaksForFile;

    private final BitSet lookedAt = new BitSet();
    private final Spelling.@Nullable Side[] settled = new Spelling.Side[Limits.COLUMNS + 1];

    Convention(
            Document document,
            Function<String, Spelling<T>> reader,
            Predicate<T> speaksForFile,
            Spelling.@Nullable Side declared) {
        this.speaksForFile = speaksForFile;
        this.document = document;
        this.reader = reader;
        this.declared = declared;
    }

    /** What is known without looking further. */
    Spelling.@Nullable Side known(int column) {
        return declared != null ? declared : settled[column];
    }

    /** Empty if the value could mean two things, or goes against the others. {@code usual} applies if nothing shows. */
    Optional<T> read(Spelling<T> spelling, int column, long line, Spelling.@Nullable Side usual) {
        if (spelling.isAmbiguous() && declared == null) {
            if (!lookedAt.get(column)) {
                lookedAt.set(column);
                settled[column] = settle(column, line, usual).orElse(null);
            }
            return Optional.ofNullable(known(column)).flatMap(spelling::by);
        }
        return Optional.ofNullable(known(column)).map(spelling::by).orElseGet(spelling::either);
    }

    private Optional<Spelling.Side> settle(int column, long line, Spelling.@Nullable Side usual) {
        Map<Integer, Set<Spelling.Side>> clues = new HashMap<>();
        Set<Integer> otherKinds = new HashSet<>();
        try (Records records = document.open()) {
            long ahead = 0;
            for (Cells cells = records.next();
                    cells != null && (ahead < ROWS_AHEAD || clues.isEmpty());
                    cells = records.next()) {
                ahead += cells.line > line ? 1 : 0;
                for (int cell = 0; cell < cells.count; cell++) {
                    int at = cells.column(cell);
                    if (otherKinds.contains(at)
                            || cells.form(cell).compareTo(Cells.Form.TEXT) > 0
                            || cells.isBlank(cell)
                            || document.isNull(cells, cell)) {
                        continue;
                    }
                    Spelling<T> spelling = reader.apply(Spelling.strip(cells.text(cell)));
                    spelling.clue()
                            .filter(side -> at == column
                                    || spelling.either().filter(speaksForFile).isPresent())
                            .ifPresent(side -> clues.computeIfAbsent(at, any -> EnumSet.noneOf(Spelling.Side.class))
                                    .add(side));
                    if (spelling.isMeaningless() && at != column) {
                        otherKinds.add(at);
                        clues.remove(at);
                    }
                }
            }
        } catch (IOException e) {
            throw Document.unreadable(e);
        }
        Set<Spelling.Side> sides = clues.containsKey(column)
                ? clues.get(column)
                : clues.values().stream().flatMap(Set::stream).collect(toSet());
        return sides.isEmpty()
                ? Optional.ofNullable(usual)
                : sides.stream().findFirst().filter(side -> sides.size() == 1);
    }
}
