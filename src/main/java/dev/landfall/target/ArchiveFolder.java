package dev.landfall.target;

import dev.landfall.data.TableName;
import dev.landfall.storage.Storage;
import dev.landfall.util.Json;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One table's place in an archive: a folder for each day, and an index of what has been copied. */
public final class ArchiveFolder {
    private static final String INDEX = "_archived.json";
    private static final int GENERATION_LETTERS = 8;

    private final Storage copies;
    private final String folder;
    private final String firstDay;

    /** Days that ended before {@code keepFrom} are not kept. */
    public ArchiveFolder(Storage copies, String pipeline, TableName table, Instant keepFrom) {
        this.copies = copies;
        this.folder = pipeline + "/" + table.folder();
        this.firstDay = dayOf(keepFrom);
    }

    /** What the names of a table's copies begin with. It tells them from those of before a reseed. */
    public static String prefixOf(String generation) {
        return generation.substring(0, GENERATION_LETTERS);
    }

    public <T> Optional<T> index(Class<T> type) {
        try {
            return copies.read(Storage.join(folder, INDEX)).map(content -> StateFormat.read(content, type, INDEX));
        } catch (DamagedStateException e) {
            // Copying a file again does no harm.
            return Optional.empty();
        }
    }

    public void putIndex(Object index) {
        put(INDEX, Json.bytes(index));
    }

    public void put(String name, byte[] content) {
        copies.publish(folder, name, draft -> copies.write(draft, content));
    }

    /** False if the file is wanted, and {@code download} finds it gone. */
    public boolean copy(Instant written, String name, Predicate<Path> download) {
        if (dayOf(written).compareTo(firstDay) < 0) {
            return true;
        }
        try (TempFolder temp = new TempFolder()) {
            Path local = temp.newFile();
            if (!download.test(local)) {
                return false;
            }
            copies.publish(folder + "/" + dayOf(written), name, draft -> copies.upload(draft, local));
            return true;
        }
    }

    public void removeOldDays() {
        for (Storage.Item day : copies.list(folder).orElse(List.of())) {
            if (day.folder()
                    && day.name().matches("\\d{4}-\\d\\d-\\d\\d")
                    && day.name().compareTo(firstDay) < 0) {
                String path = Storage.join(folder, day.name());
                copies.folderTag(path).ifPresent(tag -> copies.deleteFolder(path, tag));
            }
        }
    }

    private static String dayOf(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
    }
}
