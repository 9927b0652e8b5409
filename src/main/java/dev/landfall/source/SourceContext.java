package dev.landfall.source;

import dev.landfall.data.Extract;
import dev.landfall.data.InferredColumns;
import dev.landfall.data.RouteCaller;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Message;
import dev.landfall.util.RestartException;
import dev.landfall.util.TempFolder;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a run gives a source for one pass. */
public interface SourceContext {
    enum Mode {
        /** The pass is committed, and others can follow it. */
        LAND,
        /** There is only this pass, so it must take everything that is due. */
        TRY,
        /** The pass replaces the table, so it must take everything, even what has landed before. */
        WHOLE,
        /** Only what has landed is wanted. */
        COMPARE
    }

    /** A piece that this run will not land. Unless it is merely {@code busy}, the table fails at the end of the run. */
    record SkippedFile(String name, Message reason, boolean busy) {}

    Mode mode();

    /** Whether a source has asked for this pass, with a {@link RestartException}. */
    boolean isRestart();

    /** Emptied when the pass ends. */
    TempFolder temp();

    /** What {@link Extract#sourceState} gave at the last commit. */
    Optional<byte[]> sourceState();

    /** Lasts for the whole run. The source adds to it. */
    List<SkippedFile> skippedFiles();

    Cancellation cancellation();

    /** What {@link ExtractTraits#inferred} gave at the last commit. */
    Optional<InferredColumns> inferredColumns();

    /** Columns that earlier tries have found, and not committed. Lasts for the whole run, and the source adds to it. */
    Map<String, FoundColumn> foundColumns();

    /** How many rows a source may read ahead to find its columns. The pass will want those, unless this is 1. */
    int rowsToSample();

    RouteCaller routes();

    /** The distinct values that the rows of {@link Source#parent} have in these columns, as text. Rows with a NULL there are left out. */
    Iterator<List<String>> parentRows(List<String> columns);
}
