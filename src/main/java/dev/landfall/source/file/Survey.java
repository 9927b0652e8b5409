package dev.landfall.source.file;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.landfall.source.file.format.BadFile;
import dev.landfall.source.file.format.Document;
import dev.landfall.source.file.store.DropFile;
import dev.landfall.source.file.store.Store;
import dev.landfall.table.Column;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Feed;
import dev.landfall.table.Names;
import dev.landfall.table.ReadOptions;
import dev.landfall.table.Schema;
import dev.landfall.table.TypeOverride;
import dev.landfall.table.Visit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the columns of a pass's files, and types for those that the table has not had before. */
final class Survey {
    private static final int LONGEST_NAME = 255;
    private static final int MOST_NOTES = 10;

    /** A file on the local disk, with its columns. */
    record Seen(DropFile file, Document document, List<Document.Found> columns) {}

    private final DropSource source;
    private final ReadOptions options;
    private final Register register;
    private final Visit visit;
    private final Map<String, TypeOverride> declared = new HashMap<>();
    private final Set<String> locked;
    private final List<String> expected;

    Survey(DropSource source, ReadOptions options, Register register, Visit visit) {
        this.source = source;
        this.options = options;
        this.register = register;
        this.visit = visit;
        options.types().forEach((name, type) -> declared.put(Document.identity(name), type));
        this.locked = register.columns().stream()
                .map(column -> Document.identity(column.name()))
                .collect(toSet());
        this.expected = Objects.equals(source.dialect().headerRow(), 0)
                ? List.copyOf(options.types().keySet())
                : Stream.of(
                                register.columns().stream().map(Column::name),
                                options.types().keySet().stream(),
                                options.keys().stream(),
                                Stream.ofNullable(options.watermarkColumn()))
                        .flatMap(names -> names)
                        .toList();
    }

    /** Empty if the file is no longer as it was listed. */
    Optional<Seen> look(DropFile file, Store store) {
        return store.fetch(file, visit.scratch()).map(path -> {
            Document document = Document.of(file.name(), path, source.dialect(), expected, visit.scratch());
            if (visit.purpose() == Visit.Purpose.COMPARE) {
                return new Seen(file, document, List.of());
            }
            List<Document.Found> columns = document.survey(
                    name -> !locked.contains(name) && !declared.containsKey(name), visit::stopIfCancelled);
            if (!locked.isEmpty()
                    && !columns.isEmpty()
                    && columns.stream().noneMatch(column -> locked.contains(Document.identity(column.name())))) {
                throw new BadFile(
                        0, "It has none of the table's columns. Check its header, or leave it out with include.");
            }
            if (columns.stream().anyMatch(column -> column.name().length() > LONGEST_NAME)) {
                throw new BadFile(0, "A column's name is over 255 characters long. Check delimiter and headerRow.");
            }
            return new Seen(
                    file,
                    document,
                    columns.stream()
                            .filter(column -> !locked.contains(Document.identity(column.name())))
                            .toList());
        });
    }

    DropShape shape(List<Seen> files) {
        Map<String, Document.Found> added = new LinkedHashMap<>();
        files.stream()
                .flatMap(file -> file.columns.stream())
                .forEach(column -> added.merge(
                        Document.identity(column.name()), column, (one, other) -> one.widenedBy(other.type())));
        if (added.isEmpty() && locked.isEmpty()) {
            return DropShape.UNKNOWN;
        }
        List<String> met = Stream.concat(
                        register.columns().stream().map(Column::name),
                        added.values().stream().map(Document.Found::name))
                .toList();
        List<String> notes = new ArrayList<>();
        files.forEach(file -> file.columns.stream()
                .filter(column -> column.strayLine() > 0 && notes.size() < MOST_NOTES)
                .forEach(column -> notes.add(
                        "Column '%s' lands as text, because of line %d of %s. If that value means none, list it in nullValues and reseed."
                                .formatted(column.name(), column.strayLine(), file.file.name()))));
        for (String name : options.types().keySet()) {
            if (!locked.contains(Document.identity(name))
                    && added.putIfAbsent(Document.identity(name), new Document.Found(Document.tidy(name), null, 0))
                            == null) {
                notes.add("types names '%s', which no file has yet. %s".formatted(name, Names.suggestion(name, met)));
            }
        }
        List<Column> own = new ArrayList<>(register.columns());
        added.forEach((identity, column) -> own.add(new Column(
                column.name(),
                declared.containsKey(identity)
                        ? declared.get(identity).type()
                        : requireNonNullElse(column.type(), ColumnType.STRING))));
        List<TypeOverride> types = own.stream()
                .map(column ->
                        declared.getOrDefault(Document.identity(column.name()), TypeOverride.exactly(column.type())))
                .toList();
        List<String> names = own.stream().map(Column::name).toList();
        List<String> keys = options.keys().stream()
                .map(key -> Names.column(Document.tidy(key), met, "keys"))
                .toList();
        keys.forEach(key -> types.get(names.indexOf(key)).requireExactKey(key));
        List<Column> columns = new ArrayList<>(IntStream.range(0, own.size())
                .mapToObj(index -> new Column(names.get(index), types.get(index).type()))
                .toList());
        if (source.traced()) {
            columns.add(new Column(Feed.SOURCE_FILE, ColumnType.STRING));
        }
        String watermark = options.watermarkColumn();
        return new DropShape(
                new Schema(columns, keys),
                own,
                types,
                own.stream()
                        .filter(column -> !declared.containsKey(Document.identity(column.name()))
                                && column.type().fitsIn(ColumnType.UNDECLARED_DECIMAL))
                        .map(Column::name)
                        .collect(toSet()),
                watermark == null ? -1 : names.indexOf(Names.column(Document.tidy(watermark), met, "watermarkColumn")),
                notes);
    }
}
