package dev.landfall.source.file;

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
import dev.landfall.source.file.format.DialectOptions;
import dev.landfall.storage.folder.Glob;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Files that are dropped in a folder. */
public final class FileKind implements SourceKind {
    @Override
    public String name() {
        return FileSource.KIND;
    }

    @Override
    public List<RouteOption> options() {
        List<RouteOption> own = List.of(
                RouteOption.text("include", "A glob below the connection's folder. Default: *."),
                RouteOption.text("format", "csv, tsv, json, jsonl, parquet or xlsx. Default: by extension."),
                RouteOption.choice(
                        "onBadFile", FileSource.OnBadFile.class, "Whether a bad file holds back later ones."),
                RouteOption.choice("order", FileSource.Order.class, "Which of two files wins."),
                RouteOption.text("settle", "How long a file must have been left alone. Default: 5s."),
                RouteOption.text("sheet", "An Excel sheet, by name or number."));
        return Stream.of(own, DialectOptions.OF_DELIMITED_TEXT, DialectOptions.OF_VALUES, DialectOptions.OF_JSON)
                .flatMap(List::stream)
                .toList();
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
                DialectOptions.read(options),
                options.value("onBadFile", Parsers.oneOf(FileSource.OnBadFile.class))
                        .orElse(FileSource.OnBadFile.STOP),
                order,
                options.value("settle", Parsers::duration).orElse(Duration.ofSeconds(5)),
                options.text("onSchemaChange").equals(Optional.of("fail")),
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
        return List.of(FolderSettingsReader.SETTINGS, RemoteFolderReader.SFTP, RemoteFolderReader.S3);
    }

    @Override
    public ConnectionSettings connection(ConnectionBlock block) {
        return new FolderSettingsReader(block).read();
    }

    @Override
    public boolean canRead(ConnectionSettings connection) {
        return connection instanceof FolderConnection;
    }
}
