package dev.landfall.source.file.format;

import static dev.landfall.source.file.format.SourceFile.identity;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Schema;
import dev.landfall.data.TypeOverride;
import dev.landfall.source.FoundColumn;
import dev.landfall.source.ReadOptions;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out a table's columns from those that are locked, those that its files or pages show, and the route's options. */
public final class ColumnInference {

    private static final int LONGEST_NAME = 255;
    private static final int MOST_NOTES = 10;

    private final ReadOptions options;
    private final FileDialect dialect;
    private final List<Column> lockedColumns;
    private final List<String> lockedNames;
    private final Set<String> locked;
    private final Map<String, TypeOverride> declared = new HashMap<>();

    public ColumnInference(ReadOptions options, FileDialect dialect, List<Column> lockedColumns) {
        this.options = options;
        this.dialect = dialect;
        this.lockedColumns = lockedColumns;
        this.lockedNames = lockedColumns.stream().map(Column::name).toList();
        this.locked = lockedNames.stream().map(SourceFile::identity).collect(toSet());
        options.types().forEach((name, type) -> declared.put(identity(name), type));
    }

    /** Asks for the type of each column that has none yet, from at most this many rows of a file. */
    public TypeInference.Request request(long mostRows) {
        return new TypeInference.Request(
                name -> !locked.contains(name) && !declared.containsKey(name),
                options.keys().stream().map(SourceFile::identity).collect(toSet()),
                mostRows,
                !locked.isEmpty());
    }

    /** The names that the table is known to have, in the order of a file without a header. */
    public List<String> expected() {
        List<String> watermark = Stream.ofNullable(options.watermarkColumn()).toList();
        return Objects.equals(dialect.headerRow(), 0)
                ? List.copyOf(options.types().keySet())
                : Stream.of(lockedNames, options.types().keySet(), options.keys(), watermark)
                        .flatMap(Collection::stream)
                        .toList();
    }

    /** The locked columns that a file with rows does not have. One without a name shows only where it has a value. */
    public List<String> lackedBy(List<FoundColumn> columns) {
        Set<String> present =
                columns.stream().map(column -> identity(column.name())).collect(toSet());
        return lockedNames.stream()
                .filter(name -> !present.isEmpty() && !present.contains(identity(name)) && !name.matches("column_\\d+"))
                .toList();
    }

    /** Those of a file's columns that are not locked. Its {@code folders} give some, which say nothing of its header. */
    public List<FoundColumn> newAmong(List<FoundColumn> columns, Set<String> folders) {
        List<FoundColumn> own = columns.stream()
                .filter(column -> !folders.contains(column.name()))
                .toList();
        List<FoundColumn> added = columns.stream()
                .filter(column -> !locked.contains(identity(column.name())))
                .toList();
        if (!locked.isEmpty() && !own.isEmpty() && added.containsAll(own)) {
            throw new BadFileException(
                    "It has none of the table's columns. Check its header, or leave it out with include.");
        }
        if (columns.stream().anyMatch(column -> column.name().length() > LONGEST_NAME)) {
            throw new BadFileException("A column's name is over 255 characters long. Check delimiter and headerRow.");
        }
        return added;
    }

    /** {@code found} may have a column several times. {@code appended} are added after all others, and come from no file. */
    public InferredTable infer(Stream<FoundColumn> found, List<Column> appended) {
        Map<String, FoundColumn> added = new LinkedHashMap<>();
        found.filter(column -> !locked.contains(identity(column.name())))
                .forEach(column -> added.merge(identity(column.name()), column, FoundColumn::widenedBy));
        if (added.isEmpty() && locked.isEmpty()) {
            return InferredTable.UNKNOWN;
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
        List<Column> own = new ArrayList<>(lockedColumns);
        added.forEach((identity, column) -> own.add(new Column(
                column.name(),
                declared.containsKey(identity)
                        ? declared.get(identity).type()
                        : requireNonNullElse(column.type(), ColumnType.STRING))));
        return table(own, appended, knownNames, notes);
    }

    private InferredTable table(List<Column> own, List<Column> appended, List<String> knownNames, List<String> notes) {
        List<TypeOverride> types = own.stream()
                .map(column -> declared.getOrDefault(identity(column.name()), TypeOverride.exactly(column.type())))
                .toList();
        List<String> names = own.stream().map(Column::name).toList();
        List<String> keys = options.keys().stream()
                .map(key -> Names.column(SourceFile.tidy(key), knownNames, "keys"))
                .toList();
        keys.forEach(key -> types.get(names.indexOf(key)).requireExactKey(key));
        List<Column> columns = IntStream.range(0, own.size())
                .mapToObj(index -> new Column(names.get(index), types.get(index).type()))
                .toList();
        Set<String> guessedNumbers = own.stream()
                .filter(column -> !declared.containsKey(identity(column.name()))
                        && column.type().fitsIn(ColumnType.UNDECLARED_DECIMAL))
                .map(Column::name)
                .collect(toSet());
        String typed = options.watermarkColumn();
        int watermark =
                typed == null ? -1 : names.indexOf(Names.column(SourceFile.tidy(typed), knownNames, "watermarkColumn"));
        Nesting nesting = dialect.nesting();
        if (typed != null && nesting.isOfElement(typed)) {
            throw new Failure(
                    "watermarkColumn '%s' is part of an element, but a record's elements land together. Name a member of the record."
                            .formatted(typed));
        }
        if (nesting.explodes() && declared.containsKey(Nesting.INDEX)) {
            throw new Failure("_index is always a long. Remove it from types.");
        }
        List<String> ofRecord =
                keys.stream().filter(key -> !nesting.isOfElement(key)).toList();
        boolean hasElementKeys = nesting.explodes() && !keys.isEmpty();
        Schema schema = new Schema(columns, hasElementKeys ? recordThenElement(keys, ofRecord) : keys).plus(appended);
        return new InferredTable(
                schema, own, types, guessedNumbers, watermark, hasElementKeys ? ofRecord.size() : 0, notes);
    }

    /** Elements that have no key of their own go by their place. */
    private static List<String> recordThenElement(List<String> keys, List<String> ofRecord) {
        if (ofRecord.isEmpty()) {
            throw new Failure(
                    "With explode, keys must also name the record's own key, by which the elements that it loses are found. Add it.");
        }
        Stream<String> ofElement = ofRecord.size() == keys.size()
                ? Stream.of(Nesting.INDEX)
                : keys.stream().filter(key -> !ofRecord.contains(key));
        return Stream.concat(ofRecord.stream(), ofElement).toList();
    }
}
