package dev.landfall.source.file;

import static java.util.stream.Collectors.toMap;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Decides whether a row that has landed stands against a version of it that another file offers. */
sealed interface Precedence {
    boolean supersedes(long sent, long offered);

    /** Marks are watermarks. */
    record ByWatermark(long latestValid) implements Precedence {

        @Override
        public boolean supersedes(long sent, long offered) {
            return sent > offered && sent <= latestValid;
        }
    }

    /** Marks are the ids of files. Each map gives a file's place in the order; a file that is forgotten is first. */
    record ByFile(Map<Long, Long> asLanded, Map<Long, Long> asOffered) implements Precedence {
        static ByFile of(FileSource.Order order, LandedFiles before, LandedFiles after) {
            if (order == FileSource.Order.MODIFIED) {
                return new ByFile(arrivals(before), arrivals(after));
            }
            Map<Long, Long> positions = new HashMap<>();
            new TreeMap<>(after.files()).values().forEach(file -> positions.put(file.id(), (long) positions.size()));
            return new ByFile(positions, positions);
        }

        private static Map<Long, Long> arrivals(LandedFiles landedFiles) {
            return landedFiles.files().values().stream()
                    .collect(toMap(LandedFiles.Landed::id, LandedFiles.Landed::arrival));
        }

        @Override
        public boolean supersedes(long sent, long offered) {
            return sent != offered && asLanded.getOrDefault(sent, -1L) > asOffered.getOrDefault(offered, -1L);
        }
    }
}
