package dev.landfall.util;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** A temporary folder for one piece of work. Closing it deletes everything in it. */
public final class TempFolder implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("landfall-scratch-(\\d+)-\\d+");
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

    private final Path parent = Path.of(System.getProperty("java.io.tmpdir"));
    private @Nullable Path folder;
    private int files;

    /** A path that nothing uses yet. */
    public synchronized Path newFile() {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory(
                        parent, "landfall-scratch-" + ProcessHandle.current().pid() + "-");
            }
            return folder.resolve(Integer.toString(++files));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static void discard(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static Failure failure(IOException cause) {
        return new Failure(
                "Cannot use the temporary folder %s: %s. Free space there, or point java.io.tmpdir at another folder."
                        .formatted(System.getProperty("java.io.tmpdir"), Failure.reason(cause)),
                cause);
    }

    /** Removes what killed processes left. Age is checked too, since containers can share a folder but not ids. */
    public static void removeAbandoned() {
        long cutoff = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        File[] found = new File(System.getProperty("java.io.tmpdir")).listFiles();
        for (File each : requireNonNullElse(found, new File[0])) {
            Matcher name = NAME.matcher(each.getName());
            if (name.matches() && each.lastModified() < cutoff && isGone(Long.parseLong(name.group(1)), each)) {
                FileUtils.deleteQuietly(each);
            }
        }
    }

    /** In a container every start has the same id, so a process that is younger than the folder does not count. */
    private static boolean isGone(long pid, File folder) {
        return ProcessHandle.of(pid)
                .filter(process ->
                        process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli() <= folder.lastModified())
                .isEmpty();
    }

    @Override
    public synchronized void close() {
        if (folder != null) {
            // A leftover temporary file must not fail a run whose rows have landed.
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
