package dev.landfall.storage;

import static java.util.Objects.requireNonNull;

import dev.landfall.util.Failure;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;

/** Storage on a local file system. Files and the folders that name them are synced before a call returns. */
public final class LocalStorage implements Storage {
    /** Windows cannot open a folder to sync it; NTFS journals names itself. */
    private static final boolean SYNCS_FOLDERS = File.separatorChar == '/';

    private static final String WRITTEN_ONCE = "_metadata.json";

    private final Path root;

    public LocalStorage(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    public Path resolve(String path) {
        try {
            Path resolved = root.resolve(path).normalize();
            if (!resolved.startsWith(root)) {
                throw new Failure("'" + path + "' lies outside the landing zone. Choose another targetTable.");
            }
            return resolved;
        } catch (InvalidPathException e) {
            throw new Failure(
                    "This system cannot name a file '%s'. Set LC_ALL=C.UTF-8, or choose another targetTable."
                            .formatted(path),
                    e);
        }
    }

    @Override
    public String location() {
        return root.toString();
    }

    @Override
    public Optional<List<Item>> list(String folder) {
        List<Item> items = new ArrayList<>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(resolve(folder))) {
            for (Path child : children) {

                attributes(child).ifPresent(found -> {
                    Instant modified = found.lastModifiedTime().toInstant();
                    items.add(new Item(child.getFileName().toString(), found.isDirectory(), found.size(), modified));
                });
            }
            return Optional.of(items);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("list", folder, e);
        }
    }

    @Override
    public Optional<byte[]> read(String path) {
        try {
            return Optional.of(Files.readAllBytes(resolve(path)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("read", path, e);
        }
    }

    @Override
    public Optional<byte[]> readRange(String path, long offset, int length) {
        try (FileChannel file = FileChannel.open(resolve(path))) {
            ByteBuffer range = ByteBuffer.allocate(length);
            IOUtils.readFully(file.position(offset), range);
            return Optional.of(range.array());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (EOFException e) {
            throw Storage.endsEarly(resolve(path).toString());
        } catch (IOException e) {
            throw failure("read", path, e);
        }
    }

    @Override
    public Optional<Path> localPath(String path) {
        return Optional.of(resolve(path));
    }

    @Override
    public boolean download(String path, Path to) {
        try {
            Files.copy(resolve(path), to, StandardCopyOption.REPLACE_EXISTING);
            return true;
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw failure("copy to " + to + " the file", path, e);
        }
    }

    @Override
    public void createFolder(String path) {
        try {
            Path folder = resolve(path);
            Path existing = folder;
            while (!Files.exists(existing)) {
                existing = parentOf(existing);
            }
            Files.createDirectories(folder.toFile().getCanonicalFile().toPath());
            for (Path made = folder; !made.equals(existing); made = parentOf(made)) {
                syncFolderOf(made);
            }
        } catch (IOException e) {
            throw failure("create", path, e);
        }
    }

    @Override
    public void write(String path, byte[] content) {
        create(path, file -> Files.write(file, content, StandardOpenOption.CREATE_NEW));
    }

    @Override
    public void upload(String path, Path from) {
        create(path, file -> {
            if (linked(file, from)) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
            } else {
                Files.copy(from, file);
            }
        });
    }

    /** A link spares writing it all again. It does not take the folder's group or access list, so only a file that all may read is linked. */
    private static boolean linked(Path file, Path from) {
        try {
            if (!Files.getPosixFilePermissions(from).contains(PosixFilePermission.OTHERS_READ)) {
                return false;
            }
            Files.createLink(file, from);
            return true;
        } catch (IOException | UnsupportedOperationException otherFileSystem) {
            return false;
        }
    }

    private void create(String path, IOConsumer<Path> filler) {
        Path file = resolve(path);
        try {
            filler.accept(file);
            try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            syncFolderOf(file);
        } catch (IOException e) {
            throw failure("write", path, e);
        }
    }

    /**
     * POSIX renames over an existing file, so the target is checked first. The gap between check and rename is
     * harmless: the protocol gives each target one source, which only one rename can take.
     */
    @Override
    public Renamed rename(String from, String to) {
        Path source = resolve(from);
        Path target = resolve(to);
        try {
            if (!Files.exists(target)) {
                move(source, target);
                return Renamed.DONE;
            }
        } catch (IOException e) {
            if (!Files.notExists(source) && !Files.isDirectory(target)) {
                throw failure("rename", from, e);
            }
        }
        return Files.notExists(source) ? Renamed.SOURCE_GONE : Renamed.TARGET_EXISTS;
    }

    /** A hard link is the one call that creates a whole file only if its name is free. */
    @Override
    public Renamed renameIfFirst(String from, String to) {
        try {
            Files.createLink(resolve(to), resolve(from));
            syncFolderOf(resolve(to));
            Files.deleteIfExists(resolve(from));
            return Renamed.DONE;
        } catch (FileAlreadyExistsException e) {
            return Renamed.TARGET_EXISTS;
        } catch (IOException e) {
            if (Files.notExists(resolve(from))) {
                return Renamed.SOURCE_GONE;
            }
            throw failure("make a hard link at", to, e);
        }
    }

    @Override
    public void replace(String from, String to) {
        try {
            move(resolve(from), resolve(to));
        } catch (IOException e) {
            throw failure("replace", to, e);
        }
    }

    @Override
    public void delete(String path) {
        try {
            Files.deleteIfExists(resolve(path));
        } catch (IOException e) {
            throw failure("delete", path, e);
        }
    }

    /** File systems reuse inode numbers, so the tag includes the time of the one file that is written only once. */
    @Override
    public Optional<String> folderTag(String path) {
        try {
            Path folder = resolve(path);
            Optional<FileTime> created =
                    attributes(folder.resolve(WRITTEN_ONCE)).map(BasicFileAttributes::lastModifiedTime);
            return attributes(folder).map(found -> found.fileKey() + " " + created);
        } catch (IOException e) {
            throw failure("read", path, e);
        }
    }

    @Override
    public boolean deleteFolder(String path, String tag) {
        // Moved aside first, so that nobody ever sees half a table.
        String trashName = "_landfall_deleted_" + UUID.randomUUID();
        if (!folderTag(path).equals(Optional.of(tag)) || rename(path, trashName) != Renamed.DONE) {
            return false;
        }
        try (Stream<Path> tree = Files.walk(resolve(trashName))) {
            for (Path each : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(each);
            }
            return true;
        } catch (IOException e) {
            throw failure("delete", trashName, e);
        }
    }

    private static void move(Path source, Path target) throws IOException {
        Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
        try {
            syncFolderOf(target);
        } catch (IOException e) {
            // Not an IOException, which rename() would take for a rename that did not happen.
            throw new Failure(
                    "Cannot sync the folder of %s: %s. Check the disk.".formatted(target, Failure.reason(e)), e);
        }
    }

    private static void syncFolderOf(Path file) throws IOException {
        if (SYNCS_FOLDERS) {
            try (FileChannel folder = FileChannel.open(parentOf(file), StandardOpenOption.READ)) {
                folder.force(true);
            }
        }
    }

    private static Path parentOf(Path path) {
        return requireNonNull(path.getParent());
    }

    private static Optional<BasicFileAttributes> attributes(Path path) throws IOException {
        try {
            return Optional.of(Files.readAttributes(path, BasicFileAttributes.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private Failure failure(String action, String path, IOException cause) {
        return new Failure(
                "Cannot %s %s: %s. Check that landfall.target.url is a writable folder with free space."
                        .formatted(action, resolve(path), Failure.reason(cause)),
                cause);
    }
}
