package dev.landfall.load.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Floor;
import dev.landfall.data.InferredColumns;
import dev.landfall.data.Origin;
import dev.landfall.data.Schema;
import dev.landfall.data.Watermark;
import dev.landfall.ledger.LedgerState;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.ledger.Segment;
import dev.landfall.target.TableState;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that Landfall remembers of a table, committed together with the files that it describes. The names of
 * these components, and of the records within them, are the state format.
 *
 * @param pending a pass that has committed some of its slices
 * @param rowsSent every row in every file so far, deletes included
 * @param memo only where the source keeps its own account of what has landed
 * @param content only where each pass replaces the table: the rows of the last one
 * @param accepted only while no row has landed since some were rejected
 */
public record Checkpoint(
        LandedColumns shape,
        Progress progress,
        @Nullable Pass pending,
        LedgerState ledger,
        Reconciled reconciled,
        long rowsSent,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SourceState memo,
        @JsonInclude(JsonInclude.Include.NON_NULL) RowChecksums.@Nullable Total content,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Accepted accepted) {
    /** The watermark before it moved on over rows that were all rejected. */
    public record Accepted(@Nullable Watermark newest) {}

    /** A kept file that only the source can read, and how far that says it has come. */
    public record SourceState(String file, @Nullable Watermark newest) {}

    /**
     * The columns of the landed table.
     *
     * @param schema every column that has ever landed, in the order of arrival
     * @param firstColumns how many of them the first load had
     * @param absent landed columns that the source no longer has
     * @param backfillDue whether older rows still lack a column, or were made by other steps
     * @param inferred only for a source that declares no columns
     * @param rowSteps a digest of the steps that compute or choose rows, if the route has any
     */
    public record LandedColumns(
            Schema schema,
            int firstColumns,
            List<String> absent,
            boolean backfillDue,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            InferredColumns inferred,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String rowSteps) {

        LandedColumns filled() {
            return new LandedColumns(schema, firstColumns, absent, false, inferred, rowSteps);
        }
    }

    /**
     * Which rows the route reads, and how far it has come.
     *
     * @param start the lowest watermark that the route reads at all
     * @param adopted whether the start came from a control table and not from the route; null where that was not recorded
     * @param bookmark the source's own token for what has changed since, such as a delta link
     * @param position null until a first pass over these rows is complete, and for snapshot tables
     */
    public record Progress(
            String selection,
            Origin.@Nullable Tracking tracking,
            @Nullable Floor start,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Boolean adopted,

            @Nullable WatermarkPosition position,
            @Nullable String bookmark) {
        static Progress starting(Origin origin, @Nullable Floor start) {
            return new Progress(origin.selection(), origin.watermark(), start, null, null, null);
        }

        Progress from(@Nullable Floor newStart, boolean isAdopted) {
            return new Progress(selection, tracking, newStart, newStart == null ? null : isAdopted, position, bookmark);
        }

        Progress at(@Nullable WatermarkPosition newPosition, @Nullable String newBookmark) {
            return new Progress(selection, tracking, start, adopted, newPosition, newBookmark);
        }
    }

    /**
     * What full passes have settled.
     *
     * @param at when the last full pass of an incremental table began
     * @param blindBefore rows deleted at the source before this time were not in the ledger, so they cannot be found
     */
    public record Reconciled(@Nullable Instant at, @Nullable Instant blindBefore) {}

    /** Empty before the table's first commit. */
    public static Optional<Checkpoint> from(JsonNode json) {
        try {
            return Optional.ofNullable(Json.MAPPER.treeToValue(json, Checkpoint.class));
        } catch (JsonProcessingException e) {
            throw new Failure("The table's checkpoint is damaged. Rebuild the table with: landfall reseed ID --yes", e);
        }
    }

    public static Optional<Checkpoint> of(Optional<TableState> table) {
        return table.map(TableState::checkpoint).flatMap(Checkpoint::from);
    }

    public JsonNode toJson() {
        return Json.MAPPER.valueToTree(this);
    }

    public Checkpoint with(SourceState newMemo) {
        return new Checkpoint(shape, progress, pending, ledger, reconciled, rowsSent, newMemo, content, accepted);
    }

    public Checkpoint with(RowChecksums.Total newContent) {
        return new Checkpoint(shape, progress, pending, ledger, reconciled, rowsSent, memo, newContent, accepted);
    }

    /** For a pass that sent no row: rejected ones are no sign that the table's data is fresh. */
    public Checkpoint withoutRowsSince(Optional<Checkpoint> before, boolean rejectedAny) {
        Optional<Watermark> landed = before.flatMap(Checkpoint::watermark);
        boolean holdsBack =
                (rejectedAny || before.map(Checkpoint::accepted).isPresent()) && !landed.equals(watermark());
        return new Checkpoint(
                shape,
                progress,
                pending,
                ledger,
                reconciled,
                rowsSent,
                memo,
                content,
                holdsBack ? new Accepted(landed.orElse(null)) : null);
    }

    /** The files in the table's folder that this refers to. */
    public List<String> kept() {
        return Stream.concat(
                        ledger.segments().stream().map(Segment::name),
                        Stream.ofNullable(memo).map(SourceState::file))
                .toList();
    }

    /** As users know it: how new the landed data is. */
    public Optional<Watermark> watermark() {
        return accepted != null
                ? Optional.ofNullable(accepted.newest)
                : Optional.ofNullable(memo)
                        .map(SourceState::newest)
                        .or(() -> Optional.ofNullable(progress.position()).map(WatermarkPosition::newest));
    }
}
