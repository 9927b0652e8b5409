package dev.landfall.source.file;

import dev.landfall.source.Connector;
import dev.landfall.source.Proposal;
import dev.landfall.source.Source;
import dev.landfall.source.file.format.BadFile;
import dev.landfall.source.file.format.Document;
import dev.landfall.source.file.format.FileDialect;
import dev.landfall.source.file.format.Format;
import dev.landfall.source.file.store.DropFile;
import dev.landfall.source.file.store.Glob;
import dev.landfall.table.Scratch;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BinaryOperator;

/** A folder, shared by the routes of its connection. */
record Drop(DropSettings settings) implements Connector {
    private static final Glob EVERYTHING = new Glob("**");

    @Override
    public String ping() {
        LongAdder files = new LongAdder();
        settings.store().list(new Glob("*"), file -> files.increment());
        return "%s can be listed. Files at its top: %d"
                .formatted(settings.store().location(), files.sum());
    }

    /** Files whose names differ only in digits are taken for one table. */
    @Override
    public List<Proposal> discover(List<Source> routed) {
        Map<String, DropFile> newest = new TreeMap<>();
        settings.store().list(EVERYTHING, file -> {
            if (EVERYTHING.matches(file.name())
                    && Format.of(file.name()).isPresent()
                    && routed.stream()
                            .noneMatch(source -> ((DropSource) source).include().matches(file.name()))) {
                newest.merge(pattern(file.name()), file, BinaryOperator.maxBy(DropSource.Order.MODIFIED.ofFiles()));
            }
        });
        return newest.entrySet().stream()
                .map(group -> propose(group.getKey(), group.getValue()))
                .toList();
    }

    private static String pattern(String name) {
        return name.replaceAll("[*\\[\\]{}\\\\]", "?").replaceAll("\\d+(?:[-_.T: ]\\d+)*", "*");
    }

    private Proposal propose(String pattern, DropFile sample) {
        String table = pattern.replaceFirst("(?i)\\.\\w+(\\.gz)?$", "")
                .replaceAll("[\\W_]+", "_")
                .replaceAll("^_|_$", "");
        List<String> columns = List.of();
        String problem = null;
        try (Scratch scratch = new Scratch()) {
            columns = settings.store().fetch(sample, scratch).stream()
                    .flatMap(path -> Document.of(sample.name(), path, FileDialect.OPEN, List.of(), scratch)
                            .survey(name -> false, () -> {})
                            .stream())
                    .map(Document.Found::name)
                    .toList();
        } catch (BadFile e) {
            problem = e.describe(sample.name(), false);
        }
        return new Proposal(
                DropSource.KIND,
                pattern,
                null,
                table.isEmpty() ? settings.name() : table,
                List.of(),
                false,
                null,
                List.of(),
                problem,
                columns);
    }

    @Override
    public void close() {}
}
