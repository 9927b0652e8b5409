package dev.landfall.source.file.format;

import dev.landfall.data.BadRow;
import dev.landfall.data.ColumnType;
import dev.landfall.source.FoundColumn;
import dev.landfall.util.Cancellation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Gives each column of one file a type that suits its every value. */
public final class TypeInference {
    /** How far it looks to tell whether a column that is text is mostly numbers. */
    private static final int ROWS_SAMPLED = 200;

    /** With a currency or a unit, in any script's digits. */
    private static final Pattern LIKE_A_NUMBER = Pattern.compile(
            "(?U)(\\W{1,3}|[A-Z]{3} )?\\d[\\d\\W&&[^:/-]]*(e[+-]?\\d+|-|\\p{L}{1,3})?", Pattern.CASE_INSENSITIVE);

    private final SourceFile file;
    private final Records records;
    private final CellReader reader;
    private final Request request;
    private final List<Candidate> columns = new ArrayList<>();
    private int open;
    private long rows;

    /**
     * {@code needsType} and {@code keys} go by a column's identity.
     *
     * @param hasColumns whether the table has any yet
     * @param mostRows how far to read. The rest of a longer file is checked as it lands, which spares reading it twice
     */
    public record Request(Predicate<String> needsType, Set<String> keys, long mostRows, boolean hasColumns) {

        public static final Request NONE = new Request(name -> false, Set.of(), Long.MAX_VALUE, true);
    }

    private static final class Candidate {
        /** Also for a folder's value, which tells its files from others. */
        final boolean isKey;

        FoundColumn found;
        boolean isOpen;
        /** Among the first rows, how many more of its values look like numbers than do not. */
        int numbersAhead;

        Candidate(FoundColumn found, boolean isOpen, boolean isKey) {
            this.found = found;
            this.isOpen = isOpen;
            this.isKey = isKey;
        }
    }

    TypeInference(SourceFile file, Records records, CellReader reader, Request request) {
        this.file = file;
        this.records = records;
        this.reader = reader;
        this.request = request;
    }

    List<FoundColumn> infer(Cancellation cancellation) throws IOException {
        List<BadFileException> faults = new ArrayList<>();
        boolean quarantines = file.dialect().quarantines();
        while (rows < request.mostRows
                && (quarantines || faults.size() < BadRow.MOST_REPORTED)
                && (rows == 0
                        || (!quarantines && !faults.isEmpty())
                        || records.mayGrow()
                        || open > 0
                        || (rows < ROWS_SAMPLED
                                && columns.stream().anyMatch(column -> column.found.textCause() != null)))) {
            Cells cells = records.next();
            if (cells == null) {
                break;
            }
            cancellation.throwIfCancelled();
            if (cells.fault == null) {
                add(cells);
            } else if (faults.size() < BadRow.MOST_REPORTED) {
                faults.add(cells.fault);
            }
        }
        // Without one good row there are no types, and a table that has none yet would pass for empty.
        if (!faults.isEmpty() && (!quarantines || (rows == 0 && !request.hasColumns))) {
            throw BadFileException.all(faults);
        }
        // A header alone, as from a day without data, would lock every column as text.
        List<FoundColumn> found = new ArrayList<>();
        for (Candidate column : rows == 0 ? List.<Candidate>of() : columns) {
            found.add(column.numbersAhead > 0 ? column.found.withOtherValues() : column.found);
        }
        Collections.rotate(found, -records.constantColumns());
        return found;
    }

    /** Whether the next record is one that {@link #infer} would not read. */
    boolean isPastRequest() {
        return rows >= request.mostRows;
    }

    /** Takes the next record, and says whether that adds a column or changes a type. */
    boolean add(Cells cells) {
        boolean changes = columns.size() < records.names().size();
        takeNewNames();
        boolean sampled = rows++ < ROWS_SAMPLED;
        for (int cell = 0; (open > 0 || sampled) && cell < cells.count; cell++) {
            Candidate column = columns.get(cells.column(cell));
            ColumnType type = column.found.type();
            if (column.isOpen
                    && (type == null || !reader.plainlyFits(cells, cell, type, column.isKey))
                    && hasValue(cells, cell)) {
                widen(column, cells, cell);
                changes |= !Objects.equals(type, column.found.type());
            }
            if (sampled && column.found.textCause() != null && hasValue(cells, cell)) {
                String text = AmbiguousValue.strip(cells.text(cell));
                boolean isNumeric = text.length() < 100
                        && (LIKE_A_NUMBER.matcher(text).matches()
                                || !Dates.read(text).isUnparsable());
                column.numbersAhead += isNumeric ? 1 : AmbiguousValue.meansNone(text) ? 0 : -1;
            }
        }
        return changes;
    }

    private void takeNewNames() {
        for (int column = columns.size(); column < records.names().size(); column++) {
            String name = records.names().get(column);
            ColumnType stated =
                    records.typeOf(column).map(Records.StatedType::type).orElse(null);
            boolean isOpen = stated == null && request.needsType.test(SourceFile.identity(name));
            columns.add(new Candidate(
                    new FoundColumn(name, stated, null, false),
                    isOpen,
                    column < records.constantColumns() || request.keys.contains(SourceFile.identity(name))));
            open += isOpen ? 1 : 0;
        }
    }

    private boolean hasValue(Cells cells, int cell) {
        return !cells.isBlank(cell) && !file.isNull(cells, cell);
    }

    private void widen(Candidate column, Cells cells, int cell) {
        ColumnType own = reader.guess(cells, cell, column.isKey);
        column.found = column.found.widenedBy(new FoundColumn(column.found.name(), own, null, false));
        if (ColumnType.STRING.equals(column.found.type())) {
            String reason = own.equals(ColumnType.STRING)
                    ? reader.whyText(cells, cell)
                    : "It is of another kind than the values above it. Mend it";
            column.found = column.found.because(new FoundColumn.TextCause(file.name(), cells.line, reason));
            column.isOpen = false;
            open--;
        }
    }
}
