package dev.landfall.source.file.format;

import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Origin;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.Vector;
import dev.landfall.data.Watermark;
import dev.landfall.ledger.DuplicateResolver;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table that a pass's files or pages make.
 *
 * @param locked what is kept of their columns for later passes
 * @param types one for each of them, after the route's overrides
 * @param watermark its column, or -1
 * @param parentKeys see {@link dev.landfall.data.ExtractTraits#parentKeys}
 */
public record InferredTable(
        Schema schema,
        List<Column> locked,
        List<TypeOverride> types,
        Set<String> guessedNumbers,
        int watermark,
        int parentKeys,
        List<String> notes) {
    /** Among the versions of a key, one without a watermark is the oldest. */
    public static final long UNDATED_SCORE = Long.MIN_VALUE;

    static final InferredTable UNKNOWN =
            new InferredTable(new Schema(List.of(), List.of()), List.of(), List.of(), Set.of(), -1, 0, List.of());

    public Optional<Origin.Tracking> tracking() {
        if (watermark < 0) {
            return Optional.empty();
        }
        ColumnType type = schema.type(watermark);
        String name = schema.columns().get(watermark).name();
        Watermark.Kind kind = switch (type.kind()) {
            case DATE -> Watermark.Kind.DATE;
            case TIMESTAMP -> Watermark.Kind.INSTANT;
            case INT, LONG -> Watermark.Kind.NUMBER;
            default ->
                throw new Failure(
                        "watermarkColumn '%s' is a %s. Name a whole number, a date or a time, or declare it with %s."
                                .formatted(name, type, TypeOverride.example(name, ColumnType.TIMESTAMP)));
        };
        return Optional.of(new Origin.Tracking(name, kind));
    }

    /** Whether two files can offer the same row. */
    public boolean rowsCanRepeat() {
        return schema.keyed() || watermark >= 0;
    }

    /** What a row competes with: its watermark, or else its file's rank in the pass. */
    public long score(Vector[] vectors, int row, int rank) {
        if (watermark < 0) {
            return rank;
        }

        return schema.keyed() && vectors[watermark].isNull(row)
                ? UNDATED_SCORE
                : Watermark.markOf(schema.type(watermark), vectors[watermark], row);
    }

    public TypedRows.Wanted wanted(ReadScope scope) {
        Set<String> skipped = new HashSet<>(scope.skipped());
        schema.keys().forEach(skipped::remove);
        tracking().ifPresent(tracking -> skipped.remove(tracking.column()));
        skipped.remove(Nesting.INDEX);
        return new TypedRows.Wanted(
                schema, types, guessedNumbers, skipped, scope.concealed(), parentKeys, scope.maxValueBytes());
    }

    public DuplicateResolver newDuplicateResolver(TempFolder temp) {
        return new DuplicateResolver(schema, types.size(), parentKeys, latestValidMark(), temp);
    }

    /** A watermark that lies in the future is a mistake, and must not win for ever. */
    public long latestValidMark() {
        LocalDateTime tomorrow = LocalDateTime.now(ZoneOffset.UTC).plusDays(1);
        return tracking()
                .map(Origin.Tracking::kind)
                .filter(Watermark.Kind::temporal)
                .map(kind -> Watermark.of(kind, tomorrow).mark(RoundingMode.CEILING))
                .orElse(Long.MAX_VALUE);
    }

    /** Why the current record cannot land, if so. It is not added. */
    public @Nullable BadFileException faultOf(TypedRows rows) {
        BadFileException fault = rows.givesRow() ? rows.convert() : null;
        Stream.of(rows.batch.columns()).forEach(column -> column.truncate(rows.batch.rows()));
        return fault;
    }

    /**
     * Adds the current record to its batch with its score as the mark, unless its watermark is below {@code lowestMark}.
     * Returns why it cannot land, if so.
     */
    public @Nullable BadFileException convert(TypedRows rows, int rank, long lowestMark, RejectedKeys rejected) {
        Batch batch = rows.batch;
        int row = batch.rows();
        if (!rows.givesRow()) {
            return null;
        }
        BadFileException fault = rows.convert();
        boolean isDated =
                watermark >= 0 && batch.columns()[watermark].size() > row && !batch.columns()[watermark].isNull(row);
        long score = fault == null || isDated ? score(batch.columns(), row, rank) : UNDATED_SCORE;
        boolean isOld = isDated && score < lowestMark;
        if (fault == null && !isOld) {
            batch.endRow(score, false);
            return null;
        } else if (!isOld) {
            rejected.add(batch.columns(), row);
        }
        Stream.of(batch.columns()).forEach(column -> column.truncate(row));
        return isOld ? null : fault;
    }
}
