package dev.landfall.source.file;

import dev.landfall.data.Extract;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.Connector;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.source.SourceContext;
import dev.landfall.source.file.format.FileDialect;
import dev.landfall.storage.folder.Glob;
import dev.landfall.storage.folder.ListedFile;
import dev.landfall.storage.folder.LocalFolder;
import dev.landfall.util.Names;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;

/**
 * The options of a {@code file-drop} route.
 *
 * @param needsAllColumns whether a file that lacks one of the table's is bad
 * @param addsFileName whether each row says which file it came from
 * @param showsValues false if a step hides columns, so that no message may quote a file
 */
public record FileSource(
        Glob include,
        FileDialect dialect,
        OnBadFile onBadFile,
        Order order,
        Duration settle,
        boolean needsAllColumns,
        boolean addsFileName,
        boolean showsValues)
        implements Source {
    public static final String KIND = "file-drop";

    public enum OnBadFile {
        STOP,
        SKIP;

        @Override
        public String toString() {
            return Names.fold(name());
        }
    }

    public enum Order {
        MODIFIED,
        NAME;

        Comparator<ListedFile> ofFiles() {
            return this == NAME
                    ? Comparator.comparing(ListedFile::name)
                    : Comparator.comparing(ListedFile::modified).thenComparing(ListedFile::name);
        }

        @Override
        public String toString() {
            return Names.fold(name());
        }
    }

    @Override
    public Extract open(Connector connector, ReadOptions options, SourceContext context) {
        LandedFiles landed = context.sourceState().map(LandedFiles::read).orElse(LandedFiles.EMPTY);
        return new FileExtract(new FilePass(this, (FolderConnection) connector, landed, context), options);
    }

    @Override
    public Optional<WatchedFolder> watchedFolder(ConnectionSettings connection) {
        return connection instanceof FolderConnection folder && folder.store() instanceof LocalFolder local
                ? Optional.of(new WatchedFolder(local.root(), include))
                : Optional.empty();
    }

    @Override
    public boolean hasOwnTime() {
        return true;
    }
}
