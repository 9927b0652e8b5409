package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.BadRow;
import dev.landfall.data.Batch;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Schema;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Vector;
import dev.landfall.util.RestartException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one file into vectors of the table's types, a row at a time. Not thread-safe. */
public final class TypedRows implements AutoCloseable {

    /** What a table wants of every file. {@code types} goes with the schema's first columns, which the file supplies. */
    public record Wanted(
            Schema schema,
            List<TypeOverride> types,
            Set<String> guessedNumbers,
            Set<String> skipped,
            Set<String> concealed,
            int parentKeys,
            int maxValueBytes) {}

    public final Batch batch;

    private final SourceFile sourceFile;
    private final Wanted wanted;
    private final RecordDigest digest;
    private final Records records;
    private final CellReader reader;
    private final TypeInference inference;
    private final ValueWriter[] writers;
    private final ColumnType.Kind[] kinds;

    private final boolean[] guessedNumbers;
    private final boolean[] isKey;
    private final List<String> identities;
    private final int[] keys;

    /** For each of the file's columns, where it goes, or -1. */
    private int[] targets = new int[0];

    private @Nullable Cells cells;

    /** {@code inferred} is how the file's types were found. */
    public TypedRows(SourceFile sourceFile, TypeInference.Request inferred, Wanted wanted) {
        this.sourceFile = sourceFile;
        this.wanted = wanted;
        this.writers = wanted.types.stream()
                .map(type -> new ValueWriter(type, wanted.maxValueBytes))
                .toArray(ValueWriter[]::new);
        this.kinds = wanted.types.stream().map(TypeOverride::readAs).toArray(ColumnType.Kind[]::new);

        this.identities = wanted.schema.names().stream()
                .limit(writers.length)
                .map(SourceFile::identity)
                .toList();
        this.guessedNumbers = new boolean[writers.length];
        this.isKey = new boolean[writers.length];
        wanted.guessedNumbers.forEach(name -> guessedNumbers[wanted.schema.indexOf(name)] = true);
        wanted.schema.keys().forEach(name -> isKey[wanted.schema.indexOf(name)] = true);
        this.keys = wanted.schema.keyIndexes();
        this.batch = new Batch(Stream.of(writers).map(ValueWriter::vector).toArray(Vector[]::new));
        try {
            this.digest = new RecordDigest(sourceFile.openContent());
            this.records = sourceFile.withConstants(digest);
        } catch (IOException e) {
            throw sourceFile.explain(e);
        }
        this.reader = new CellReader(sourceFile, records);
        this.inference = new TypeInference(sourceFile, records, reader, inferred);
    }

    /** Moves to the next record, without converting it. */
    public boolean next() {
        try {
            cells = records.next();
        } catch (IOException e) {
            throw sourceFile.explain(e);
        }
        if (cells == null) {
            return false;
        }
        if (cells.fault != null) {
            return true;
        }
        boolean unseen = inference.isPastRequest();
        if (inference.add(cells) && unseen) {
            throw new RestartException(
                    "Line %d of %s changes its columns, so they are worked out from all of its rows."
                            .formatted(cells.line, sourceFile.name()),
                    false);
        }
        if (targets.length < records.names().size()) {
            matchNames();
        }

        return true;
    }

    /** Of the records so far, as they are written, less the rejected ones. */
    public long digest() {
        return digest.value();
    }

    /** Less those that were rejected when the file last landed. */
    public long digestAsLanded() {
        return digest.asLanded();
    }

    public void noteRejection(boolean isRejected, boolean wasRejected) {
        digest.omitLast(isRejected, wasRejected);
    }

    private void matchNames() {
        List<String> own = records.names().stream().map(SourceFile::identity).toList();

        targets = own.stream().mapToInt(identities::indexOf).toArray();
        for (int column = 0; column < targets.length; column++) {
            if (targets[column] < 0 && column < records.constantColumns()) {
                // A comparison adds no column to a table from before folders gave any.
                continue;
            } else if (targets[column] < 0) {
                throw new BadFileException(
                        "It has gained the column '%s' since it was first read. Run again.".formatted(own.get(column)));
            }
            if (own.indexOf(own.get(column)) < column) {
                throw new BadFileException(
                        "Two of its columns have the name '%s'. Rename one.".formatted(own.get(column)));
            }
            if (wanted.skipped.contains(
                    wanted.schema.columns().get(targets[column]).name())) {
                targets[column] = -1;
            }
        }
    }

    /** False for a record that only says that its exploded array is empty, where that means nothing. */
    boolean givesRow() {
        return !requireNonNull(cells).hasNoElement || wanted.parentKeys > 0;
    }

    /** Adds the record's values to the batch's columns, and says why it cannot land, if so. The caller ends the row, or takes it back. */
    @Nullable
    BadFileException convert() {
        Cells record = requireNonNull(cells);
        if (record.fault != null) {
            return record.fault;
        }
        BadFileException fault = null;
        int row = batch.rows();
        for (int cell = 0; cell < record.count; cell++) {
            int target = targets[record.column(cell)];
            if (target >= 0 && !sourceFile.isNull(record, cell)) {
                try {
                    if (guessedNumbers[target]) {
                        reader.refuseCode(record, cell, isKey[target]);
                        if (kinds[target] == ColumnType.Kind.LONG) {
                            reader.refusePossibleThousands(record, cell);
                        }
                    }
                    reader.put(record, cell, kinds[target], writers[target]);
                } catch (ValueDoesNotFitException doesNotFit) {
                    String name = wanted.schema.columns().get(target).name();
                    fault = fault != null
                            ? fault
                            : new BadFileException(record.line, doesNotFit.explain(name))
                                    .in("'" + name + "'")
                                    .holding(record.text(cell));
                }
            }
        }
        for (int key = wanted.parentKeys; record.hasNoElement && key < keys.length; key++) {
            if (writers[keys[key]].vector().size() == row) {
                writers[keys[key]].putAnyValue();
            }
        }
        for (ValueWriter writer : writers) {
            if (writer.vector().size() == row) {
                writer.putNull();
            }
        }
        for (int key : keys) {
            if (fault == null && writers[key].vector().isNull(row)) {
                fault = new BadFileException(record.line, "The key has no value. Mend the row, or choose other keys.")
                        .in("'" + wanted.schema.columns().get(key).name() + "'");
            }
        }
        return fault == null ? null : fault.ofRecord(BadRow.asRecord(valuesOf(record)), true);
    }

    private Map<String, @Nullable String> valuesOf(Cells record) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (int cell = 0; cell < record.count; cell++) {
            int target = targets[record.column(cell)];
            if (target >= 0) {
                values.put(wanted.schema.columns().get(target).name(), record.text(cell));
            }
        }
        values.keySet().removeAll(wanted.concealed);
        return values;
    }

    /** What was guessed about the file, and should be told. */
    public List<String> guesses() {
        return Stream.concat(records.guesses().stream(), sourceFile.guess().stream())
                .toList();
    }

    public boolean showsDecimalComma() {
        return reader.showsDecimalComma();
    }

    /** The refusal for a value such as 1.250 that was read as a fraction, should other files show that it may be none. */
    public Optional<BadFileException> assumedDecimalPoint() {
        return reader.assumedDecimalPoint()
                .map(place -> new BadFileException(
                                place.line(),
                                "This may be a fraction or thousands, since another file of the table has a decimal comma. Settle it with decimalSeparator: \",\" or \".\".")
                        .in("'" + records.names().get(place.column()) + "'"));
    }

    @Override
    public void close() {
        try {
            records.close();
        } catch (IOException e) {
            throw SourceFile.unreadable(e);
        }
    }
}
