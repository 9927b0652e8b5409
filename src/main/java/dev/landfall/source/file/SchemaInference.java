package dev.landfall.source.file;

import static dev.landfall.source.file.format.SourceFile.identity;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Feed;
import dev.landfall.data.Schema;
import dev.landfall.data.TypeOverride;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceContext;
import dev.landfall.source.file.format.BadFileException;
import dev.landfall.source.file.format.FoundColumn;
import dev.landfall.source.file.format.SourceFile;
import dev.landfall.source.file.format.TypeInference;
import dev.landfall.storage.folder.ListedFile;
import dev.landfall.util.Names;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the columns of a pass's files, and types for those that the table has not had before. */
final class SchemaInference {
    private static final int LONGEST_NAME = 255;
    private static final int MOST_NOTES = 10;
    static final long FIRST_ROWS = 20_000;

    /** A file on the local disk, with those of its columns that the table lacks. Only an overwrite asks whether it is {@code blank}. */
    record InspectedFile(
            ListedFile file,
            SourceFile document,
            TypeInference.Request request,
            List<FoundColumn> columns,
            boolean blank) {}

    private final FilePass pass;
    private final ReadOptions options;
    private final List<String> lockedNames;
    private final Map<String, TypeOverride> declared = new HashMap<>();
    private final Set<String> locked;
    private final List<String> expected;
    private final TypeInference.Request request;

    SchemaInference(FilePass pass, ReadOptions options) {
        this.pass = pass;
        this.options = options;
        options.types().forEach((name, type) -> declared.put(identity(name), type));
        this.lockedNames = pass.landed().columns().stream().map(Column::name).toList();
        this.locked = lockedNames.stream().map(SourceFile::identity).collect(toSet());
        this.request = new TypeInference.Request(
                name -> !pass.compares() && !locked.contains(name) && !declared.containsKey(name),
                options.keys().stream().map(SourceFile::identity).collect(toSet()),
                pass.context().isRestart() || pass.compares() ? Long.MAX_VALUE : FIRST_ROWS);
        List<String> watermark = Stream.ofNullable(options.watermarkColumn()).toList();
        this.expected = Objects.equals(pass.source().dialect().headerRow(), 0)
                ? List.copyOf(options.types().keySet())
                : Stream.of(lockedNames, options.types().keySet(), options.keys(), watermark)
                        .flatMap(Collection::stream)
                        .toList();
    }

    /** Empty if the file is no longer as it was listed. */
    Optional<InspectedFile> inspect(ListedFile file) {
        TempFolder temp = pass.context().temp();
        return pass.folder().store().fetch(file, temp).map(path -> {
            SourceFile document = SourceFile.of(file.name(), path, pass.source().dialect(), expected, temp);
            List<FoundColumn> columns = pass.compares()
                    ? List.of()
                    : document.inferTypes(request, pass.context().cancellation());
            return new InspectedFile(
                    file,
                    document,
                    request,
                    newAmong(columns),
                    columns.isEmpty() && pass.context().mode() == SourceContext.Mode.WHOLE && document.isBlank());
        });
    }

    private List<FoundColumn> newAmong(List<FoundColumn> columns) {
        List<FoundColumn> added = columns.stream()
                .filter(column -> !locked.contains(identity(column.name())))
                .toList();
        if (!locked.isEmpty() && !columns.isEmpty() && added.size() == columns.size()) {
            throw new BadFileException(
                    "It has none of the table's columns. Check its header, or leave it out with include.");
        }
        if (columns.stream().anyMatch(column -> column.name().length() > LONGEST_NAME)) {
            throw new BadFileException("A column's name is over 255 characters long. Check delimiter and headerRow.");
        }
        return added;
    }

    FileTableSchema infer(List<InspectedFile> files) {
        Map<String, FoundColumn> added = new LinkedHashMap<>();
        files.stream()
                .flatMap(file -> file.columns.stream())
                .forEach(column -> added.merge(identity(column.name()), column, FoundColumn::widenedBy));
        if (added.isEmpty() && locked.isEmpty()) {
            return FileTableSchema.UNKNOWN;
        }
        List<String> knownNames = Stream.concat(
                        lockedNames.stream(), added.values().stream().map(FoundColumn::name))
                .toList();
        List<String> notes = new ArrayList<>();
        added.forEach((identity, column) -> column.note()
                .filter(note -> !declared.containsKey(identity) && notes.size() < MOST_NOTES)
                .ifPresent(notes::add));
        for (String name : options.types().keySet()) {
            FoundColumn absent = new FoundColumn(SourceFile.tidy(name), null, null, false);
            if (!locked.contains(identity(name)) && added.putIfAbsent(identity(name), absent) == null) {
                notes.add("types names '%s', which no file has yet. %s"
                        .formatted(name, Names.suggestion(name, knownNames)));
            }
        }
        List<Column> own = new ArrayList<>(pass.landed().columns());
        added.forEach((identity, column) -> own.add(new Column(
                column.name(),
                declared.containsKey(identity)
                        ? declared.get(identity).type()
                        : requireNonNullElse(column.type(), ColumnType.STRING))));
        List<TypeOverride> types = own.stream()
                .map(column -> declared.getOrDefault(identity(column.name()), TypeOverride.exactly(column.type())))
                .toList();
        List<String> names = own.stream().map(Column::name).toList();
        List<String> keys = options.keys().stream()
                .map(key -> Names.column(SourceFile.tidy(key), knownNames, "keys"))
                .toList();
        keys.forEach(key -> types.get(names.indexOf(key)).requireExactKey(key));
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < own.size(); index++) {
            columns.add(new Column(names.get(index), types.get(index).type()));
        }
        if (pass.source().addsFileName()) {
            columns.add(new Column(Feed.SOURCE_FILE, ColumnType.STRING));
        }
        Set<String> guessedNumbers = own.stream()
                .filter(column -> !declared.containsKey(identity(column.name()))
                        && column.type().fitsIn(ColumnType.UNDECLARED_DECIMAL))
                .map(Column::name)
                .collect(toSet());
        String typed = options.watermarkColumn();
        int watermark =
                typed == null ? -1 : names.indexOf(Names.column(SourceFile.tidy(typed), knownNames, "watermarkColumn"));
        return new FileTableSchema(new Schema(columns, keys), own, types, guessedNumbers, watermark, notes);
    }
}
