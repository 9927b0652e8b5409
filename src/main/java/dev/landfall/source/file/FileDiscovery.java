package dev.landfall.source.file;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.FoundColumn;
import dev.landfall.source.Source;
import dev.landfall.source.file.format.BadFileException;
import dev.landfall.source.file.format.FileDialect;
import dev.landfall.source.file.format.Format;
import dev.landfall.source.file.format.SourceFile;
import dev.landfall.source.file.format.TypeInference;
import dev.landfall.storage.folder.Glob;
import dev.landfall.storage.folder.ListedFile;
import dev.landfall.util.Cancellation;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Divides the files of a folder into tables: those with the same columns, or whose names differ only in numbers. */
final class FileDiscovery {
    private static final Glob EVERYTHING = new Glob("**");
    private static final String NUMBER = "\\d+(?:[-_.T: ]\\d+)*";

    /** It has a pattern for each way in which its files are named. */
    private record Family(
            List<String> patterns,
            List<ListedFile> files,
            List<String> columns,
            @Nullable String problem) {
        Family plus(Family other) {
            return new Family(
                    Stream.concat(patterns.stream(), other.patterns.stream()).toList(),
                    Stream.concat(files.stream(), other.files.stream()).toList(),
                    columns,
                    problem);
        }
    }

    private final FolderConnection folder;
    private final List<ListedFile> all = new ArrayList<>();

    FileDiscovery(FolderConnection folder) {
        this.folder = folder;
        folder.store().list(EVERYTHING, all::add);
        all.removeIf(file -> !EVERYTHING.matches(file.name()));
    }

    List<DiscoveredTable> propose(List<Source> routed) {
        Map<String, List<ListedFile>> byPattern = all.stream()
                .filter(file -> Format.of(file.name()).isPresent())
                .filter(file -> routed.stream()
                        .noneMatch(source -> ((FileSource) source).include().matches(file.name())))
                .collect(groupingBy(
                        file -> general(file.name()).replaceAll(NUMBER, "*"), TreeMap::new, Collectors.toList()));
        Map<List<Object>, Family> families = new LinkedHashMap<>();
        byPattern.forEach((pattern, files) -> {
            Family family = describe(pattern, files);
            Set<String> columns =
                    family.columns.stream().map(SourceFile::identity).collect(toSet());
            families.merge(
                    columns.isEmpty()
                            ? List.of(pattern)
                            : List.of(columns, Format.of(files.get(0).name())),
                    family,
                    Family::plus);
        });
        return families.values().stream().map(this::table).toList();
    }

    private static String literal(String name) {
        return name.replaceAll("[*\\[\\]{}\\\\,]", "?");
    }

    /** With any value in a partition's folder, and any random id. */
    private static String general(String name) {
        return literal(name)
                .replaceAll("=[^/]*/", "=*/")
                .replaceAll("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}", "?*");
    }

    private Family describe(String pattern, List<ListedFile> files) {
        ListedFile sample = Collections.max(files, FileSource.Order.MODIFIED.ofFiles());
        try (TempFolder temp = new TempFolder()) {
            List<String> columns = folder.store().fetch(sample, temp).stream()
                    .map(path -> SourceFile.of(sample.name(), path, FileDialect.OPEN, List.of(), temp))
                    .flatMap(file -> file
                            .inferTypes(
                                    new TypeInference.Request(
                                            column -> false, Set.of(), SchemaInference.FIRST_ROWS, false),
                                    new Cancellation())
                            .stream())
                    .map(FoundColumn::name)
                    .toList();
            return new Family(List.of(pattern), files, columns, null);
        } catch (BadFileException e) {
            return new Family(
                    List.of(pattern),
                    files,
                    List.of(),
                    e.describe(sample.name(), false).full());
        }
    }

    private DiscoveredTable table(Family family) {
        String shared = shared(family.patterns);
        String stem = shared.replaceFirst("(?i)\\.\\w+(\\.gz)?$", "")
                .replaceAll("[\\W_]+", "_")
                .replaceAll("^_|_$", "");
        return new DiscoveredTable(
                FileSource.KIND,
                include(family, shared),
                null,
                stem.isEmpty() ? folder.name() : stem,
                List.of(),
                false,
                null,
                List.of(),
                family.problem,
                family.columns);
    }

    /** The widest glob that takes all of the family's files and no other. */
    private String include(Family family, String shared) {
        Set<ListedFile> own = Set.copyOf(family.files);
        String byDigits =
                anyOf(family.files.stream().map(file -> general(file.name()).replaceAll(NUMBER, "[0-9]*")));
        String byEachDigit =
                anyOf(family.files.stream().map(file -> general(file.name()).replaceAll("\\d", "[0-9]")));
        String byName = anyOf(family.files.stream().map(file -> literal(file.name())));
        // A name that is only a number must not take whatever else may come.
        boolean bare = family.patterns.size() == 1 && shared.matches("(.*/)?\\*\\..*");
        return Stream.of(bare ? byDigits : shared, anyOf(family.patterns.stream()), byDigits, byEachDigit)
                .filter(text -> {
                    Glob glob = new Glob(text);
                    return all.stream().allMatch(file -> glob.matches(file.name()) == own.contains(file));
                })
                .findFirst()
                .orElse(byName);
    }

    private static String anyOf(Stream<String> patterns) {
        List<String> distinct = patterns.distinct().sorted().toList();
        return distinct.size() == 1 ? distinct.get(0) : "{" + String.join(",", distinct) + "}";
    }

    /** The whole words that all begin and end with, and a wildcard between them. */
    private static String shared(List<String> patterns) {
        String first = patterns.get(0);
        if (patterns.size() == 1) {
            return first;
        }
        int start = first.length();
        int end = first.length();
        for (String other : patterns) {
            while (!other.startsWith(first.substring(0, start))) {
                start--;
            }
            while (!other.endsWith(first.substring(first.length() - end))) {
                end--;
            }
        }
        String head = first.substring(0, start).replaceFirst("[\\p{Alnum}*?.]+$", "");
        String tail =
                first.substring(Math.max(first.length() - end, head.length())).replaceFirst("^[\\p{Alnum}*?]+", "");
        boolean spansFolders = patterns.stream()
                .anyMatch(pattern -> pattern.lastIndexOf('/', pattern.length() - tail.length() - 1) >= head.length());
        return head + (spansFolders ? "**" : "*") + tail;
    }
}
