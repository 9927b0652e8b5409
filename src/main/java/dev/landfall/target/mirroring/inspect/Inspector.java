package dev.landfall.target.mirroring.inspect;

import dev.landfall.data.TableName;
import dev.landfall.storage.Storage;
import dev.landfall.target.inspect.Finding.Rule;
import dev.landfall.target.inspect.Findings;
import dev.landfall.target.inspect.Inspection;
import dev.landfall.target.mirroring.FileDetection;
import dev.landfall.target.mirroring.LandedTable;
import dev.landfall.target.mirroring.TableMetadata;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import dev.landfall.util.TempFolder;
import dev.landfall.util.duckdb.DuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks folders, metadata and file names, and has the content of each file checked. It never writes. */
public final class Inspector {
    private static final int MANY_FILES = 100;
    private static final long TINY_BYTES = 32 * 1024;
    private static final String PARQUET = ".parquet";

    private final Storage storage;
    private final Findings findings = new Findings();
    private long files;

    private Inspector(Storage storage) {
        this.storage = storage;
    }

    public static Inspection inspect(Storage storage) {
        return new Inspector(storage).inspect();
    }

    private Inspection inspect() {
        List<Storage.Item> root = storage.list("")
                .orElseThrow(
                        () -> new Failure("There is no landing zone at " + storage.location() + ". Check the path."));
        checkAboveTables("", root);
        root.stream()
                .filter(item -> item.folder()
                        && item.name().endsWith(TableName.SCHEMA_SUFFIX)
                        && !item.name().startsWith("_"))
                .forEach(schema -> checkAboveTables(
                        schema.name(), storage.list(schema.name()).orElse(List.of())));
        findings.endOf(".");
        List<LandedTable> tables = LandedTable.all(storage);
        for (LandedTable table : tables) {
            checkTable(table);
            findings.endOf(table.folder());
        }
        if (tables.isEmpty()) {
            findings.add(Rule.NO_FILES, ".", "There are no table folders.");
        }
        return findings.inspection(tables.size(), files);
    }

    private void checkAboveTables(String folder, List<Storage.Item> items) {
        items.stream()
                .filter(item -> !item.folder()
                        && (item.name().equals(TableMetadata.FILE)
                                || !item.name().matches("[_.].*")))
                .map(Storage.Item::name)
                .sorted()
                .forEach(
                        name -> findings.add(
                                Rule.LAYOUT,
                                Storage.join(folder, name),
                                "Fabric reads files only inside a table's folder. Move it to one, or inspect the folder above."));
    }

    private void checkTable(LandedTable table) {
        String folder = table.folder();
        try {
            Stream.of(table.schema(), table.name()).filter(Objects::nonNull).forEach(TableName::check);
        } catch (IllegalArgumentException e) {
            findings.add(Rule.LAYOUT, folder, "Rename the folder: " + e.getMessage() + ".");
        }
        for (Storage.Item item : storage.list(folder).orElse(List.of())) {
            if (item.folder() && !item.name().startsWith("_")) {
                findings.add(
                        Rule.LAYOUT,
                        Storage.join(folder, item.name()),
                        "Fabric does not look in folders inside a table. If %s is a schema, name it %1$s.schema."
                                .formatted(table.name()));
            } else if (item.name().equals("_partnerEvents.json")) {
                findings.add(
                        Rule.LAYOUT,
                        Storage.join(folder, item.name()),
                        "This file belongs at the root of the landing zone. Move it there.");
            }
        }
        TableMetadata metadata = metadata(table);
        List<LandedTable.DataFile> all = table.files(metadata.detection());
        files += all.size();
        if (metadata.detection() == FileDetection.SEQUENTIAL) {
            checkNumbers(table, all);
        }
        checkSizes(folder, all);
        checkContent(table, metadata, all);
    }

    private TableMetadata metadata(LandedTable table) {
        String place = Storage.join(table.folder(), TableMetadata.FILE);
        try {
            Optional<TableMetadata> metadata = table.metadata();
            if (metadata.isPresent()) {
                return metadata.get();
            }
            findings.add(
                    Rule.METADATA,
                    place,
                    "The file is missing, so Fabric may ignore the table or fail it. Write it before any data.");
        } catch (IllegalArgumentException e) {
            findings.add(Rule.METADATA, place, "The file is malformed: " + e.getMessage() + ". Write it again.");
        }
        return new TableMetadata(List.of(), FileDetection.SEQUENTIAL, false);
    }

    /** Fabric moves files that it has applied and later purges them, so nothing up to the newest of those is a gap. */
    private void checkNumbers(LandedTable table, List<LandedTable.DataFile> all) {
        long last = all.stream()
                .filter(LandedTable.DataFile::applied)
                .flatMapToLong(file -> file.number().stream())
                .max()
                .orElse(0);
        boolean first = last == 0;
        for (LandedTable.DataFile file :
                all.stream().filter(each -> !each.applied()).toList()) {
            long number = file.number().orElse(0);
            if (number == 0) {
                findings.add(
                        Rule.FILE_NAME,
                        file.path(),
                        "Fabric takes only names of 20 digits that count from 1. Rename it, or use LastUpdateTimeFileDetection.");
                continue;
            }
            if (number > last + 1 && !first) {
                findings.add(
                        Rule.GAP,
                        file.path(),
                        "File %d is missing before it, so Fabric stops there. Supply that file.".formatted(last + 1));
            } else if (number > last + 1 && !table.hasBeenConsumed()) {
                findings.add(
                        Rule.UNCHECKED,
                        file.path(),
                        "Numbering starts here. Unless Fabric has taken the files before it, it waits for file 1.");
            }
            first = false;
            last = Math.max(last, number);
        }
    }

    private void checkSizes(String folder, List<LandedTable.DataFile> all) {
        if (all.isEmpty()) {
            findings.add(
                    Rule.NO_FILES,
                    folder,
                    "There is no data file, and in time Fabric may fail such a table. For an empty one, write a file with no rows.");
        }
        long tiny =
                all.stream().filter(file -> file.item().bytes() < TINY_BYTES).count();
        if (tiny >= MANY_FILES && tiny * 2 > all.size()) {
            findings.add(
                    Rule.TINY_FILES,
                    folder,
                    "%d of %d files are under 32 KiB. Each costs operations and time, so land larger batches less often."
                            .formatted(tiny, all.size()));
        }
    }

    private void checkContent(LandedTable table, TableMetadata metadata, List<LandedTable.DataFile> all) {
        try (TempFolder temp = new TempFolder();
                ContentCheck content = new ContentCheck(metadata, findings)) {
            Path copy = temp.newFile();
            for (LandedTable.DataFile file : all) {
                String name = Names.fold(file.item().name());
                if (file.item().bytes() == 0) {
                    findings.add(
                            Rule.UNREADABLE,
                            file.path(),
                            "The file has no bytes. Upload under a name that starts with _, and rename when it is complete.");
                } else if (name.matches(".*\\.(csv|tsv|psv|txt)(\\.\\w+)?")) {
                    findings.add(Rule.UNCHECKED, file.path(), "The content of text files is not checked.");
                } else if (!name.endsWith(PARQUET)) {
                    findings.add(
                            Rule.FILE_NAME,
                            file.path(),
                            "The name does not end in .parquet. A file that is not ready must start with _.");
                } else if (table.download(file, copy)) {
                    content.check(file.path(), copy);
                }
            }
            content.checkInserts(table.folder());
        } catch (SQLException e) {
            throw new Failure("Cannot inspect %s: %s".formatted(table, DuckDb.reason(e)), e);
        }
    }
}
