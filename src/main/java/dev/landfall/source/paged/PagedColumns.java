package dev.landfall.source.paged;

import dev.landfall.source.FoundColumn;
import dev.landfall.source.SourceContext;
import dev.landfall.source.file.format.BadFileException;
import dev.landfall.source.file.format.ColumnInference;
import dev.landfall.source.file.format.InferredTable;
import dev.landfall.source.file.format.Limits;
import dev.landfall.source.file.format.SourceFile;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import java.util.List;
import java.util.Map;

/** Finds a paged table's columns. Those that have been committed are locked, and the others can still widen. */
final class PagedColumns {

    private final ColumnInference inference;
    private final Map<String, FoundColumn> found;
    private final PageFiles files;
    private final Cancellation cancellation;

    PagedColumns(ColumnInference inference, PageFiles files, SourceContext context) {
        this.inference = inference;
        this.found = context.foundColumns();
        this.files = files;
        this.cancellation = context.cancellation();
    }

    /** The table, once these pages have had their say too. */
    InferredTable having(List<Page> pages) {
        for (Page page : pages) {
            try {
                page.document()
                        .inferTypes(inference.request(Long.MAX_VALUE), cancellation)
                        .forEach(column ->
                                found.merge(SourceFile.identity(column.name()), column, FoundColumn::widenedBy));
            } catch (BadFileException e) {
                throw files.explain(page.document().name(), e);
            }
        }
        if (found.size() > Limits.COLUMNS) {
            throw new Failure("The pages have over 2,000 columns. Check recordsPath, or do without flatten.");
        }
        InferredTable table = inference.infer(found.values().stream(), List.of());
        files.dialect().nesting().requireElementAmong(table.schema().names());
        return table;
    }
}
