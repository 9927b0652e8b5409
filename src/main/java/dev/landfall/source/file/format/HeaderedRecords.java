package dev.landfall.source.file.format;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lines under a header, which may have a title above it. */
final class HeaderedRecords implements Records {

    private static final int BYTES_SEARCHED = 1 << 20;

    private final Lines lines;
    private final boolean passesBadLines;
    private final Deque<Cells> ahead = new ArrayDeque<>();
    private final List<String> names = new ArrayList<>();

    /** For each position, its index in {@link #names}; -1 if it has no name and has had no value yet. */
    private int[] columns = new int[0];

    private Cells ownHeader = new Cells();
    private int firstWidth;
    private boolean padded;
    private Optional<String> guess = Optional.empty();

    /** {@code expected} are names that the table is known to have, in the order that a file without a header has. */
    HeaderedRecords(Lines lines, @Nullable Integer headerRow, List<String> expected, boolean passesBadLines)
            throws IOException {
        this.lines = lines;
        this.passesBadLines = passesBadLines;
        if (headerRow == null) {
            find(expected);
        } else if (headerRow == 0) {
            names.addAll(expected);
            columns = IntStream.range(0, names.size()).toArray();
        } else {
            Cells row = filled();
            while (row != null && row.line < headerRow) {
                row = filled();
            }
            if (row != null && row.line == headerRow) {
                adopt(row);
            } else if (row != null || headerRow > 1) {
                throw new BadFileException(
                        headerRow, "headerRow names this line, but it has no header. Mend the option.");
            }
        }
    }

    private void find(List<String> expected) throws IOException {
        List<Cells> rows = new ArrayList<>();
        int bytes = 0;
        for (Cells row = filled();
                row != null;
                row = rows.size() < HeaderSearch.ROWS_SEARCHED && bytes < BYTES_SEARCHED ? filled() : null) {
            bytes += row.sizeInBytes();
            rows.add(row.copy());
        }
        if (rows.isEmpty()) {
            return;
        }
        HeaderSearch.Header header = new HeaderSearch(rows).find(expected);
        guess = header.guess();
        adopt(rows.get(header.index()));
        ahead.addAll(rows.subList(header.index() + 1, rows.size()));
    }

    private void adopt(Cells header) {
        int[] named = IntStream.range(0, header.count)
                .filter(cell -> !header.isBlank(cell))
                .toArray();
        columns = new int[header.column(named[named.length - 1]) + 1];
        Arrays.fill(columns, -1);
        Set<String> seen = new HashSet<>();
        for (int cell : named) {
            if (!seen.add(SourceFile.identity(header.text(cell)))) {
                throw new BadFileException(header.line, "The header has this name twice. Rename one.")
                        .holding(header.text(cell));
            }
            columns[header.column(cell)] = names.size();
            names.add(SourceFile.tidy(header.text(cell)));
        }
        // Spaces after every delimiter of the header are the writer's layout, and so are those around its values.
        padded = header.isSpaced();
        ownHeader = header.copy();
    }

    private @Nullable Cells filled() throws IOException {
        Cells row = lines.next();
        while (row != null && row.isBlank()) {
            row = lines.next();
        }
        return row;
    }

    @Override
    public @Nullable Cells next() throws IOException {
        Cells row;
        // Exports that were joined end to end repeat their header.
        do {
            row = ahead.isEmpty() ? filled() : ahead.remove();
        } while (row != null && repeatsHeader(row));
        if (row == null) {
            return null;
        }
        try {
            requireWidth(row);
        } catch (BadFileException fault) {
            // After a quote that runs over lines, there is no telling where the next row begins.
            if (!passesBadLines || row.overLines >= 0) {
                throw fault;
            }
            String[] fields = new String[Math.max(row.width, row.column(row.count - 1) + 1)];
            Arrays.fill(fields, "");
            for (int cell = 0; cell < row.count; cell++) {
                fields[row.column(cell)] = row.text(cell);
            }
            return Cells.broken(fault, String.join(" | ", fields));
        }
        return named(row);
    }

    /** Perhaps with the byte order mark of its own file, which also hides a first quote from the parser. */
    private boolean repeatsHeader(Cells row) {
        return row.hasSameText(ownHeader)
                || (row.startsWithByteOrderMark()
                        && row.texts()
                                .map(text -> text.replace("\"", ""))
                                .toList()
                                .equals(ownHeader.texts().toList()));
    }

    private void requireWidth(Cells row) {
        if (row.width >= 0 && row.width < columns.length) {
            throw ragged(row, row.width)
                    .in(Integer.toString(row.width + 1))
                    .holding(row.texts().collect(joining(" | ")));
        }
        while (row.count > 0 && row.column(row.count - 1) >= columns.length) {
            int last = row.count - 1;
            if (!row.isBlank(last)) {
                throw ragged(row, row.column(last) + 1)
                        .in(Integer.toString(row.column(last) + 1))
                        .holding(row.text(last));
            }
            row.count--;
        }
        // Separators at the end are harmless if every row has them. In one row alone, they may have been pushed there.
        firstWidth = firstWidth == 0 ? row.width : firstWidth;
        if (row.width != firstWidth && Math.max(row.width, firstWidth) > Math.max(ownHeader.width, columns.length)) {
            throw new BadFileException(
                    row.line,
                    "The row has %d values, but the first has %d and the header %d. Mend the one that is off."
                            .formatted(row.width, firstWidth, columns.length));
        }
    }

    private Cells named(Cells row) {
        for (int cell = 0; cell < row.count; cell++) {
            int position = row.column(cell);
            if (columns[position] < 0) {
                columns[position] = names.size();
                names.add("column_" + (position + 1));
            }
            row.moveTo(cell, columns[position]);
            if (padded) {
                row.stripSpaces(cell);
            }
        }
        return row;
    }

    private BadFileException ragged(Cells row, int width) {
        return new BadFileException(
                row.line,
                "The row has %d values, but the header has %d. %s"
                        .formatted(
                                width,
                                columns.length,
                                row.overLines < 0
                                        ? "Mend the row, or set delimiter or headerRow."
                                        : "A quote in it runs over several lines. If quotes are ordinary text, set quote: none."));
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public boolean mayGrow() {
        return names.size() < columns.length;
    }

    @Override
    public boolean suggestsDecimalComma() {
        return lines.suggestsDecimalComma();
    }

    @Override
    public List<String> guesses() {
        return guess.stream().toList();
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
