package dev.landfall.source.file.format;

import static java.util.stream.Collectors.toSet;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.source.ReadOptions;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The options of a route that say how its files or pages are written. */
public final class DialectOptions {

    public static final List<RouteOption> OF_JSON = List.of(
            RouteOption.text("recordsPath", "Where the records are within the JSON."),
            RouteOption.flag("flatten", "true gives each member of a nested object a column, such as address_city."),
            RouteOption.text("explode", "An array's path. Each of its elements becomes a row."));

    public static final List<RouteOption> OF_VALUES = List.of(
            RouteOption.text("decimalSeparator", "A point or a comma."),
            RouteOption.texts("dateFormat", "Patterns such as dd/MM/yyyy."),
            RouteOption.texts("nullValues", "Texts that mean NULL."));

    public static final List<RouteOption> OF_DELIMITED_TEXT = List.of(
            RouteOption.text("delimiter", "One character, or tab."),
            RouteOption.text("quote", "One character, or none. Default: a double quote."),
            RouteOption.text("escape", "One character, such as a backslash. Default: none."),
            RouteOption.text("encoding", "Such as UTF-8 or windows-1250."),
            RouteOption.number("headerRow", "The header's line, counted from 1; 0 if there is none."),
            RouteOption.choice(
                    "totalsRow",
                    FileDialect.TotalsRow.class,
                    "What becomes of a row that sums up others. Default: refuse."));

    private DialectOptions() {}

    /** The names along a path, as people write one: {@code $.data.items[*]}, {@code data.items} or {@code /data/items}. */
    public static List<String> path(String text) {
        return Stream.of(text.replaceFirst("^\\$(?=[.\\[]|$)", "")
                        .replaceAll("\\[\\*?]", "")
                        .split(text.startsWith("/") ? "/" : "\\."))
                .filter(step -> !step.isEmpty())
                .toList();
    }

    public static FileDialect read(Options options) {
        Integer headerRow =
                options.value("headerRow", Parsers.between(0, 1_000_000)).orElse(null);
        if (Objects.equals(headerRow, 0) && !options.has("types")) {
            options.problem("headerRow", "Files without a header need types, with every column in their order.");
        }
        return new FileDialect(
                options.value("format", DialectOptions::format).orElse(null),
                options.verbatim("delimiter").stream()
                        .findFirst()
                        .flatMap(text -> options.parse("delimiter", text, DialectOptions::delimiter))
                        .orElse(null),
                new Quoting(
                        options.value("quote", DialectOptions::character).orElse(null),
                        options.value("escape", DialectOptions::character)
                                .filter(escape -> escape != Quoting.NONE
                                        && !options.text("quote").orElse("\"").equals(escape.toString()))
                                .orElse(null)),
                options.value("encoding", DialectOptions::encoding).orElse(null),
                options.value("decimalSeparator", DialectOptions::decimalSeparator)
                        .orElse(null),
                options.texts("dateFormat").stream()
                        .flatMap(text -> options.parse("dateFormat", text, DatePattern::parse).stream())
                        .toList(),
                headerRow,
                options.value("totalsRow", Parsers.oneOf(FileDialect.TotalsRow.class))
                        .orElse(FileDialect.TotalsRow.REFUSE),
                options.verbatim("nullValues").stream().map(String::strip).collect(toSet()),
                options.text("sheet").orElse(null),
                options.value("recordsPath", DialectOptions::path).orElse(List.of()),
                new Nesting(
                        options.flag("flatten", false),
                        options.value("explode", DialectOptions::path).orElse(List.of()),
                        options.texts("keys")),
                ReadOptions.quarantines(options));
    }

    private static Format format(String text) {
        return Format.of("." + text)
                .orElseGet(() -> text.equalsIgnoreCase("excel")
                        ? Format.XLSX
                        : Parsers.oneOf(Format.class).apply(text));
    }

    private static char delimiter(String text) {
        String one = text.equals("\\t") || text.equalsIgnoreCase("tab") ? "\t" : text;
        if (one.length() != 1 || "\"\r\n".contains(one)) {
            throw new IllegalArgumentException("write one character in quotes, or tab");
        }
        return one.charAt(0);
    }

    /** In single quotes, YAML leaves a doubled backslash as two. */
    private static char character(String text) {
        Parsers.require(text.matches("(?i)none|\\\\{2}|[^\\w\\s]"), "write one character in quotes, or none");
        return text.equalsIgnoreCase("none") ? Quoting.NONE : text.charAt(0);
    }

    private static Charset encoding(String text) {
        try {
            return Charset.forName(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("write a name such as UTF-8, UTF-16LE or windows-1250", e);
        }
    }

    private static char decimalSeparator(String text) {
        if (!text.equals(".") && !text.equals(",")) {
            throw new IllegalArgumentException("write \".\" or \",\"");
        }
        return text.charAt(0);
    }
}
