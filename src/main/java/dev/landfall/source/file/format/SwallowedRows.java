package dev.landfall.source.file.format;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Two quotes that are only text, such as inch marks, make one value of all the rows between them.
 *
 * @param padded whether the file has a space after every delimiter
 */
record SwallowedRows(char delimiter, boolean padded) {
    /** Refuses a quoted value whose first and last lines would each complete a row, if most of its lines are rows then. */
    void refuse(Cells row, int cell) {
        String value = row.text(cell);
        List<String> lines = List.of(value.split("[\\r\\n]+", -1));
        int position = row.column(cell);
        boolean completesRows = row.width > 1
                && position + width(lines.get(0)) == row.width
                && width(lines.get(lines.size() - 1)) == position + 1
                && areMostlyRows(lines, row.width);
        if (completesRows && !isProse(value) && lines.stream().noneMatch(this::hasDoubledQuote)) {
            throw new BadFileException(
                            row.line,
                            "A quote here runs over %d lines that look like rows. If quotes are ordinary text, set quote: none; if this is one value, set quote: '\"'."
                                    .formatted(lines.size()))
                    .in(Integer.toString(position + 1));
        }
    }

    private boolean areMostlyRows(List<String> lines, int rowWidth) {
        // The first and the last are rows only with the fields outside the quotes.
        long rows = lines.stream().filter(line -> width(line) == rowWidth).count() + 2;
        return rows * 2 > lines.size();
    }

    private long width(String line) {
        return line.chars().filter(each -> each == delimiter).count() + 1;
    }

    /** In prose, a comma is followed by white space, or stands between thousands. */
    private boolean isProse(String value) {
        return !padded
                && ",;".indexOf(delimiter) >= 0
                && !Pattern.compile(delimiter + "(?!\\s|$|(?<=\\d.)\\d{3}\\b)")
                        .matcher(value)
                        .find();
    }

    /** A writer that doubles quotes knows what it is doing. One that stands alone may be a swallowed row's empty field. */
    private boolean hasDoubledQuote(String line) {
        return Stream.of(line.split(Pattern.quote(String.valueOf(delimiter))))
                .anyMatch(field -> field.contains("\"") && !field.equals("\""));
    }
}
