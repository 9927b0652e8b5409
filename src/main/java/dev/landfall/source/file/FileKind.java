package dev.landfall.source.file;

import static java.util.stream.Collectors.toSet;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.config.Yaml;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceTable;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.file.format.DatePattern;
import dev.landfall.source.file.format.FileDialect;
import dev.landfall.source.file.format.Format;
import dev.landfall.source.file.format.Quoting;
import dev.landfall.storage.folder.Glob;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Files that are dropped in a folder. */
public final class FileKind implements SourceKind {
    @Override
    public String name() {
        return FileSource.KIND;
    }

    @Override
    public List<RouteOption> options() {
        return List.of(
                RouteOption.text("include", "A glob below the connection's folder. Default: *."),
                RouteOption.text("format", "csv, tsv, json, jsonl, parquet or xlsx. Default: by extension."),
                RouteOption.choice(
                        "onBadFile", FileSource.OnBadFile.class, "Whether a bad file holds back later ones."),
                RouteOption.choice("order", FileSource.Order.class, "Which of two files wins."),
                RouteOption.text("settle", "How long a file must have been left alone. Default: 5s."),
                RouteOption.text("delimiter", "One character, or tab."),
                RouteOption.text("quote", "One character, or none. Default: a double quote."),
                RouteOption.text("escape", "One character, such as a backslash. Default: none."),
                RouteOption.text("encoding", "Such as UTF-8 or windows-1250."),
                RouteOption.text("decimalSeparator", "A point or a comma."),
                RouteOption.texts("dateFormat", "Patterns such as dd/MM/yyyy."),
                RouteOption.number("headerRow", "The header's line, counted from 1; 0 if there is none."),
                RouteOption.choice(
                        "totalsRow",
                        FileDialect.TotalsRow.class,
                        "What becomes of a row that sums up others. Default: refuse."),
                RouteOption.texts("nullValues", "Texts that mean NULL."),
                RouteOption.text("sheet", "An Excel sheet, by name or number."),
                RouteOption.text("recordsPath", "Where the records are within a JSON file."));
    }

    @Override
    public SourceTable table(Options options, boolean hidesColumns) {
        if (!options.has("keys") && ReadOptions.writeMode(options).needsKey()) {
            options.problem("keys", "Files have no primary key. Add keys, or " + ReadOptions.WITHOUT_KEY + ".");
        }
        options.unfit("reconcileEvery", "Each file lands once, so there is nothing to reconcile. Remove it.");
        FileSource.Order order =
                options.value("order", Parsers.oneOf(FileSource.Order.class)).orElse(FileSource.Order.MODIFIED);
        if (order == FileSource.Order.NAME && options.has("watermarkColumn") && options.has("keys")) {
            options.problem("order", "order: name and watermarkColumn would both decide which row wins. Remove one.");
        }
        FileSource source = new FileSource(
                options.value("include", Glob::new).orElseGet(() -> new Glob("*")),
                dialect(options),
                options.value("onBadFile", Parsers.oneOf(FileSource.OnBadFile.class))
                        .orElse(FileSource.OnBadFile.STOP),
                order,
                options.value("settle", Parsers::duration).orElse(Duration.ofSeconds(5)),
                options.flag("auditColumns", false),
                !hidesColumns);
        return new SourceTable(source, null, Changes.SNAPSHOT);
    }

    @Override
    public List<String> proposeOptions(DiscoveredTable table) {
        String appendOnly = "appendOnly: true"
                + Yaml.comment(
                        "Or writeMode: overwrite, if a file is replaced as a whole. Or keys, if later files correct earlier rows: "
                                + String.join(", ", table.columns()));
        return table.problem() == null
                ? List.of(appendOnly)
                : List.of(appendOnly, "enabled: false" + Yaml.comment(table.problem()));
    }

    @Override
    public UrlMatch match(ConnectionBlock block) {
        return new FolderSettingsReader(block).isFolder() ? UrlMatch.EXACT : UrlMatch.NONE;
    }

    @Override
    public List<SettingGroup> settings() {
        return List.of(FolderSettingsReader.SETTINGS);
    }

    @Override
    public ConnectionSettings connection(ConnectionBlock block) {
        return new FolderSettingsReader(block).read();
    }

    @Override
    public boolean canRead(ConnectionSettings connection) {
        return connection instanceof FolderConnection;
    }

    private static FileDialect dialect(Options options) {
        Integer headerRow =
                options.value("headerRow", Parsers.between(0, 1_000_000)).orElse(null);
        if (Objects.equals(headerRow, 0) && !options.has("types")) {
            options.problem("headerRow", "Files without a header need types, with every column in their order.");
        }
        return new FileDialect(
                options.value("format", FileKind::format).orElse(null),
                options.verbatim("delimiter").stream()
                        .findFirst()
                        .flatMap(text -> options.parse("delimiter", text, FileKind::delimiter))
                        .orElse(null),
                new Quoting(
                        options.value("quote", FileKind::character).orElse(null),
                        options.value("escape", FileKind::character)
                                .filter(escape -> escape != Quoting.NONE
                                        && !options.text("quote").orElse("\"").equals(escape.toString()))
                                .orElse(null)),
                options.value("encoding", FileKind::encoding).orElse(null),
                options.value("decimalSeparator", FileKind::decimalSeparator).orElse(null),
                options.texts("dateFormat").stream()
                        .flatMap(text -> options.parse("dateFormat", text, DatePattern::parse).stream())
                        .toList(),
                headerRow,
                options.value("totalsRow", Parsers.oneOf(FileDialect.TotalsRow.class))
                        .orElse(FileDialect.TotalsRow.REFUSE),
                options.verbatim("nullValues").stream().map(String::strip).collect(toSet()),
                options.text("sheet").orElse(null),
                options.text("recordsPath").stream()
                        .flatMap(path -> Stream.of(path.replaceFirst("^\\$(?=\\.|$)", "")
                                .replaceAll("\\[\\*?]", "")
                                .split(path.startsWith("/") ? "/" : "\\.")))
                        .filter(step -> !step.isEmpty())
                        .toList());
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
