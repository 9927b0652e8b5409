package dev.landfall.source.file;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Feed;
import dev.landfall.source.FoundColumn;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceContext;
import dev.landfall.source.file.format.BadFileException;
import dev.landfall.source.file.format.ColumnInference;
import dev.landfall.source.file.format.InferredTable;
import dev.landfall.source.file.format.SourceFile;
import dev.landfall.source.file.format.TypeInference;
import dev.landfall.storage.folder.ListedFile;
import dev.landfall.util.TempFolder;
import java.util.List;
import java.util.Optional;

/** Finds the columns of a pass's files, and types for those that the table has not had before. */
final class SchemaInference {

    static final long FIRST_ROWS = 20_000;

    /** A file on the local disk, with those of its columns that the table lacks. Only an overwrite asks whether it is {@code blank}. */
    record InspectedFile(
            ListedFile file,
            SourceFile document,
            TypeInference.Request request,
            List<FoundColumn> columns,
            boolean blank,
            List<String> notes) {}

    private final FilePass pass;
    private final ColumnInference columns;
    private final TypeInference.Request request;

    SchemaInference(FilePass pass, ReadOptions options) {
        this.pass = pass;
        this.columns = new ColumnInference(
                options, pass.source().dialect(), pass.landed().columns());
        this.request = pass.compares()
                ? TypeInference.Request.NONE
                : columns.request(pass.context().isRestart() ? Long.MAX_VALUE : FIRST_ROWS);
    }

    /** Empty if the file is no longer as it was listed. */
    Optional<InspectedFile> inspect(ListedFile file) {
        TempFolder temp = pass.context().temp();
        return pass.folder().store().fetch(file, temp).map(path -> {
            SourceFile document = SourceFile.of(file.name(), path, pass.source().dialect(), columns.expected(), temp);
            List<FoundColumn> found = pass.compares()
                    ? List.of()
                    : document.inferTypes(request, pass.context().cancellation());
            boolean blank = found.isEmpty() && pass.context().mode() == SourceContext.Mode.WHOLE && document.isBlank();
            return new InspectedFile(
                    file,
                    document,
                    request,
                    columns.newAmong(found, document.constantNames()),
                    blank,
                    lacking(document, found));
        });
    }

    /** JSON leaves out what has no value, so only a file that lists its columns can lack one. */
    private List<String> lacking(SourceFile document, List<FoundColumn> found) {
        String names = document.listsColumns() ? String.join(", ", columns.lackedBy(found)) : "";
        if (!names.isEmpty() && pass.source().needsAllColumns()) {
            throw new BadFileException(
                    "It lacks the table's %s, and the route has onSchemaChange: fail. Mend the file, or set onSchemaChange: add to land NULL there."
                            .formatted(names));
        }
        return names.isEmpty()
                ? List.of()
                : List.of("there is no column %s, so its rows have NULL there".formatted(names));
    }

    InferredTable infer(List<InspectedFile> files) {
        return columns.infer(
                files.stream().flatMap(file -> file.columns.stream()),
                pass.source().addsFileName() ? List.of(new Column(Feed.SOURCE_FILE, ColumnType.STRING)) : List.of());
    }
}
