package dev.landfall.target.delta.log;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The commits and checkpoints that one listing of a log has shown. */
public record LogListing(List<Storage.Item> items) {
    private static final int DIGITS = 20;
    private static final Pattern CHECKPOINT =
            Pattern.compile("\\d{20}\\.checkpoint(?:\\.\\d{10}\\.(\\d{10}))?\\.parquet");

    static String commitName(long version) {
        return padded(version) + ".json";
    }

    static String checkpointName(long version) {
        return padded(version) + ".checkpoint.parquet";
    }

    private static String padded(long version) {
        return "0".repeat(DIGITS - Long.toString(version).length()) + version;
    }

    /** Of any file that belongs to a version. Otherwise -1. */
    static long versionOf(Storage.Item item) {
        String name = item.name();
        try {
            return name.length() > DIGITS && name.charAt(DIGITS) == '.' ? Long.parseLong(name, 0, DIGITS, 10) : -1;
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    /** When each version was committed. As for other engines, that is the time of its file. */
    public NavigableMap<Long, Instant> commits() {
        NavigableMap<Long, Instant> commits = new TreeMap<>();
        for (Storage.Item item : items) {
            if (item.name().length() == DIGITS + ".json".length()
                    && item.name().endsWith(".json")
                    && versionOf(item) >= 0) {
                commits.put(versionOf(item), item.modified());
            }
        }
        return commits;
    }

    /** -1 for an empty log. */
    public long latest() {
        return items.stream()
                .filter(item -> item.name().endsWith(".json") || item.name().endsWith(".parquet"))
                .mapToLong(LogListing::versionOf)
                .max()
                .orElse(-1);
    }

    /** The oldest version that the log can still put together. */
    public long firstReadable() {
        return commits().containsKey(0L) || checkpoints().isEmpty()
                ? 0
                : checkpoints().firstKey();
    }

    /** The files of each checkpoint that has all its parts. */
    NavigableMap<Long, List<Storage.Item>> checkpoints() {
        Map<List<Long>, List<Storage.Item>> byVersionAndParts = new HashMap<>();
        NavigableMap<Long, List<Storage.Item>> complete = new TreeMap<>();
        for (Storage.Item item : items) {
            Matcher name = CHECKPOINT.matcher(item.name().endsWith(".parquet") ? item.name() : "");
            if (name.matches()) {
                long parts = Long.parseLong(requireNonNullElse(name.group(1), "1"));
                List<Storage.Item> found =
                        byVersionAndParts.computeIfAbsent(List.of(versionOf(item), parts), any -> new ArrayList<>());
                found.add(item);
                if (found.size() == parts) {
                    complete.put(versionOf(item), found);
                }
            }
        }
        return complete;
    }
}
