package dev.landfall.storage.folder;

import static java.util.Objects.requireNonNull;

import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A folder on this machine, or one that is mounted on it. Files are read where they are. */
public record LocalFolder(Path root) implements SourceFolder {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final int DEEPEST = 32;

    /** Asking for each file's size and times is most of a listing, so the cores share that. */
    private static final int ASKED_AT_ONCE = 4096;

    private record Child(Path path, @Nullable ListedFile file, boolean isFolder) {}

    /** The time of the last change catches a replacement that has kept the size and the modified time. */
    private static final String ATTRIBUTES =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
                    ? "unix:isSymbolicLink,isDirectory,isRegularFile,size,lastModifiedTime,ctime"
                    : "isSymbolicLink,isDirectory,isRegularFile,size,lastModifiedTime";

    @Override
    public String location() {
        return root.toString();
    }

    @Override
    public void list(Glob include, Consumer<ListedFile> files) {
        if (!Files.isDirectory(root)) {
            throw new Failure(
                    "There is no folder %s. Create or mount it, or mend the connection's url.".formatted(root));
        }
        Path start;
        try {
            start = root.resolve(include.folder());
        } catch (InvalidPathException e) {
            throw new Failure(
                    "This locale cannot name the folder %s. Set LC_ALL=C.UTF-8.".formatted(include.folder()), e);
        }
        if (!Files.notExists(start)) {
            list(include, start, include.folder(), include.recurses() ? DEEPEST : -1, files);
        }
    }

    private void list(Glob include, Path folder, String prefix, int depthLeft, Consumer<ListedFile> files) {
        if (depthLeft == 0) {
            throw new Failure(
                    "Folders are nested over 32 deep at %s. Remove the link that leads in a circle.".formatted(folder));
        }
        try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
            List<Path> some = new ArrayList<>();
            for (Iterator<Path> rest = children.iterator(); rest.hasNext(); some.clear()) {
                while (rest.hasNext() && some.size() < ASKED_AT_ONCE) {
                    some.add(rest.next());
                }
                for (Child child : some.parallelStream()
                        .map(path -> look(path, prefix, include))
                        .toList()) {
                    if (child.file != null) {
                        files.accept(child.file);
                    } else if (depthLeft > 0 && child.isFolder) {
                        list(include, child.path, prefix + nameOf(child.path) + "/", depthLeft - 1, files);
                    }
                }
            }
        } catch (DirectoryIteratorException e) {
            throw cannotRead(folder, requireNonNull(e.getCause()));
        } catch (IOException e) {
            throw cannotRead(folder, e);
        }
    }

    private Child look(Path child, String prefix, Glob include) {
        String name = nameOf(child);
        try {
            Map<String, Object> facts = Glob.isIgnored(name, 0) ? Map.of() : factsOf(child, LinkOption.NOFOLLOW_LINKS);
            if (Objects.equals(facts.get("isSymbolicLink"), true)) {
                facts = isSecondName(child, include) ? Map.of() : factsOf(child);
            }
            return new Child(
                    child,
                    Objects.equals(facts.get("isRegularFile"), true) ? describe(prefix + name, child, facts) : null,
                    Objects.equals(facts.get("isDirectory"), true));
        } catch (IOException e) {
            throw cannotRead(child, e);
        }
    }

    /** Whether a link, such as latest.csv, leads to what lands under its own name. */
    private boolean isSecondName(Path link, Glob include) throws IOException {
        if (!Files.exists(link) || !link.toRealPath().startsWith(root.toRealPath())) {
            return false;
        }
        String target =
                root.toRealPath().relativize(link.toRealPath()).toString().replace(File.separatorChar, '/');
        return include.reaches(target, Files.isDirectory(link));
    }

    /** As UTF-8 in every locale, or a file would land again under another. */
    private static String nameOf(Path file) {
        String name = file.getFileName().toString();
        for (int at = 0; at < name.length(); at++) {
            if (name.charAt(at) > Byte.MAX_VALUE || name.charAt(at) == '?') {
                String decoded = file.toUri().getPath();
                // A name that is not UTF-8 keeps its escapes, so that two of them stay distinct.
                return (decoded.contains("\uFFFD") ? file.toUri().getRawPath() : decoded)
                        .replaceFirst("(?s)^.*/(?=.)", "")
                        .replace("/", "");
            }
        }
        return name;
    }

    /** Empty if it has gone since it was listed. */
    private static Map<String, Object> factsOf(Path file, LinkOption... options) throws IOException {
        try {
            return Files.readAttributes(file, ATTRIBUTES, options);
        } catch (NoSuchFileException e) {
            return Map.of();
        }
    }

    private static ListedFile describe(String name, Path path, Map<String, Object> facts) {
        FileTime modified = (FileTime) requireNonNull(facts.get("lastModifiedTime"));
        FileTime changed = (FileTime) facts.getOrDefault("ctime", modified);
        long bytes = (Long) requireNonNull(facts.get("size"));
        long tag = (modified.to(TimeUnit.NANOSECONDS) * MULTIPLIER + changed.to(TimeUnit.NANOSECONDS)) * MULTIPLIER
                + bytes;
        return new ListedFile(name, tag, bytes, modified.toInstant(), path);
    }

    @Override
    public Optional<Path> fetch(ListedFile file, TempFolder temp) {
        return Optional.ofNullable(file.path()).filter(path -> hasStayed(file));
    }

    @Override
    public boolean hasStayed(ListedFile file) {
        Path path = requireNonNull(file.path());
        try {
            Map<String, Object> facts = factsOf(path);
            return !facts.isEmpty() && describe(file.name(), path, facts).tag() == file.tag();
        } catch (IOException e) {
            throw cannotRead(path, e);
        }
    }

    private static Failure cannotRead(Path path, IOException error) {
        return new Failure("Cannot read %s: %s. Check its permissions.".formatted(path, Failure.reason(error)), error);
    }
}
