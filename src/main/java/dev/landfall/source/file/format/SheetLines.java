package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.data.Times;
import dev.landfall.util.Names;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** One sheet of an Excel workbook. A formula gives the value that was saved with it. */
final class SheetLines implements Lines {
    /** What Excel shows and compares. The digits after these are noise from its binary floats. */
    private static final MathContext EXCEL_DIGITS = new MathContext(15);

    private static final long LONGEST_ELAPSED_DAYS = 366;
    private static final long MILLIS_PER_DAY = Times.SECONDS_PER_DAY * 1000;
    /** How a workbook spells a character that XML cannot hold. */
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private static final Pattern SUM = Pattern.compile(
            "(?i)=?(?:(?:ROUND|IFERROR)\\()?(?:SUM\\(|SUBTOTAL\\(\\d+, ?)\\$?([A-Z]+)\\$?(\\d+):\\$?\\1\\$?(\\d{1,7})\\)(?:,[^()]*\\))?");
    private static final Pattern TABLE_TOTAL = Pattern.compile("(?i)=?SUBTOTAL\\(1\\d\\d, ?[\\w.]*\\[[^\\[\\]@]+]\\)");

    private final ReadableWorkbook workbook;
    private final Iterator<Row> rows;
    private final Map<Integer, CellFormat> formats = new HashMap<>();
    private final Cells cells = new Cells();

    private SheetLines(ReadableWorkbook workbook, @Nullable String sheet) throws IOException {
        this.workbook = workbook;
        this.rows = choose(sheet).openStream().iterator();
    }

    static SheetLines open(Path file, @Nullable String sheet) throws IOException {
        ReadableWorkbook workbook = null;
        try {
            workbook = Workbooks.open(file);
            return new SheetLines(workbook, sheet);
        } catch (IOException | RuntimeException e) {
            if (workbook != null) {
                workbook.close();
            }
            throw e instanceof BadFileException bad ? bad : Workbooks.damaged(0);
        }
    }

    /** Taking the first of several would leave the others' rows behind in silence. */
    private Sheet choose(@Nullable String typed) throws IOException {
        List<Sheet> all = workbook.getSheets().toList();
        List<String> names = all.stream().map(Sheet::getName).toList();
        if (typed != null) {
            int number = typed.matches("\\d{1,3}") ? Integer.parseInt(typed) : 0;
            int index = Names.match(typed, names).map(names::indexOf).orElse(number <= all.size() ? number - 1 : -1);
            if (index < 0) {
                throw new BadFileException(
                        "The workbook has no sheet '%s'. %s".formatted(typed, Names.suggestion(typed, names)));
            }
            return all.get(index);
        }
        List<Sheet> filled = new ArrayList<>();
        for (Sheet sheet : all) {
            try (Stream<Row> content = sheet.openStream()) {
                if (content.anyMatch(row -> row.getFirstNonEmptyCell().isPresent())) {
                    filled.add(sheet);
                }
            }
        }
        if (filled.stream().anyMatch(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)) {
            filled.removeIf(sheet -> sheet.getVisibility() != SheetVisibility.VISIBLE);
        }
        if (filled.size() > 1) {
            throw new BadFileException("Several sheets have rows: "
                    + filled.stream().map(Sheet::getName).collect(joining(", "))
                    + ". Name one with the option sheet.");
        }
        return filled.isEmpty() ? all.get(0) : filled.get(0);
    }

    @Override
    public @Nullable Cells next() {
        try {
            if (!rows.hasNext()) {
                return null;
            }
            Row row = rows.next();
            cells.begin(row.getRowNum());
            row.stream()
                    .filter(cell -> cell != null && cell.getType() != CellType.EMPTY)
                    .forEach(this::add);
            return cells;
        } catch (BadFileException e) {
            throw e;
        } catch (RuntimeException e) {
            throw Workbooks.damaged(cells.line + 1);
        }
    }

    private void add(Cell cell) {
        int column = cell.getColumnIndex();
        // A number that is none comes as an error with no value.
        Object value =
                cell.getValue() == null && cell.getType() == CellType.ERROR ? cell.getRawValue() : cell.getValue();
        cells.sumsColumn |= cell.getFormula() != null && sumsCellsAbove(cell);
        if (column >= Limits.COLUMNS) {
            throw Limits.manyColumns(cells.line);
        } else if (value instanceof BigDecimal number) {
            addNumber(cell, (number.scale() <= 0 ? number : number.round(EXCEL_DIGITS)).stripTrailingZeros());
        } else if (value instanceof Boolean truth) {
            cells.add(column, Cells.Form.BOOLEAN, truth.toString());
        } else if (value != null && !value.toString().isEmpty()) {
            cells.add(column, Cells.Form.TEXT, unescaped(value.toString()));
        } else if (cell.getFormula() != null && cell.getRawValue() == null) {
            throw new BadFileException(
                            cells.line,
                            "A formula was saved without its value. Open the workbook in Excel, and save it.")
                    .in(Integer.toString(column + 1));
        }
    }

    private static String unescaped(String text) {
        return text.contains("_x")
                ? ESCAPE.matcher(text)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))))
                : text;
    }

    private boolean sumsCellsAbove(Cell cell) {
        Matcher range = SUM.matcher(cell.getFormula());
        return range.matches()
                ? cell.getAddress().toString().replaceAll("\\d", "").equalsIgnoreCase(range.group(1))
                        && Long.parseLong(range.group(3)) < cells.line
                : TABLE_TOTAL.matcher(cell.getFormula()).matches();
    }

    private void addNumber(Cell cell, BigDecimal number) {
        int column = cell.getColumnIndex();
        String pattern = requireNonNullElse(cell.getDataFormatString(), "");
        CellFormat format = formats.computeIfAbsent(
                requireNonNullElse(cell.getDataFormatId(), 0), id -> CellFormat.of(id, pattern));
        boolean mayBeTime = number.precision() - number.scale() <= 7
                && (number.signum() >= 0 || format.compareTo(CellFormat.TIME) >= 0);
        String digits = number.toPlainString();
        int width = format == CellFormat.PADDED ? CellFormat.zerosOf(pattern) : 0;
        if (width > 0 && number.signum() >= 0 && number.scale() <= 0 && digits.length() <= Math.max(7, width)) {
            cells.add(column, Cells.Form.TEXT, "0".repeat(Math.max(0, width - digits.length())) + digits);
        } else if (format.compareTo(CellFormat.DATE) >= 0 && mayBeTime) {
            cells.add(
                    column,
                    Cells.Form.TEXT,
                    time(Duration.ofMillis(Math.round(number.doubleValue() * MILLIS_PER_DAY)), format));
        } else {
            cells.add(column, format == CellFormat.FRACTION ? Cells.Form.FRACTION : Cells.Form.NUMBER, digits);
        }
    }

    /** A format that shows only the clock can hide a date, or hours that have run past a day or some. */
    private String time(Duration serial, CellFormat format) {
        if (format == CellFormat.ELAPSED || (format == CellFormat.TIME && serial.toDays() < LONGEST_ELAPSED_DAYS)) {
            return Dates.elapsed(serial);
        }
        // Excel counts a 29 February 1900, so its days before that have another start.
        LocalDate start = workbook.isDate1904()
                ? LocalDate.of(1904, 1, 1)
                : LocalDate.of(1899, 12, serial.toDays() < 60 ? 31 : 30);
        LocalDateTime time = start.atStartOfDay().plus(serial);
        return format == CellFormat.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }

    @Override
    public void close() throws IOException {
        workbook.close();
    }
}
