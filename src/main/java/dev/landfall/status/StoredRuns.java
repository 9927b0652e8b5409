package dev.landfall.status;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.landfall.pipeline.Shard;
import dev.landfall.target.PipelineFiles;
import dev.landfall.util.Failure;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** What all shards have stored of their runs, as the command line shows it. */
public final class StoredRuns {

    private static final int MOST_RUNS = 100_000;
    private static final int MOST_LISTINGS = 5;

    private final PipelineFiles files;
    private final StatusFile statusFile;
    private final RunFiles runFiles;

    public StoredRuns(PipelineFiles files, String pipeline) {
        this.files = files;
        this.statusFile = new StatusFile(files, pipeline, Shard.WHOLE);
        this.runFiles = new RunFiles(files, pipeline, Shard.WHOLE);
    }

    /** By table id. The new files come first, since one that has gone meanwhile is in the status file. */
    public Map<String, TableHistory> latest() {
        Map<String, TableHistory> tables = new HashMap<>();
        List<String> listed = files.list();
        runFiles.among(listed).stream()
                .filter(file -> file.stage() == RunFiles.Stage.NEW)
                .forEach(file -> runFiles.read(
                        file, line -> tables.merge(line.table(), TableHistory.of(line.run()), TableHistory::with)));
        statusFile
                .readAll(listed)
                .forEach(content ->
                        content.tables().forEach((table, history) -> tables.merge(table, history, TableHistory::with)));
        tables.replaceAll((table, history) -> history.forOperator());
        return tables;
    }

    public record TableRun(String table, @JsonUnwrapped RunEntry run) {}

    /** The oldest first. */
    public List<TableRun> since(Instant start, Predicate<String> isWanted) {
        Map<String, TableRun> runs = new HashMap<>();
        BiConsumer<String, RunEntry> add = (table, run) -> {
            if (isWanted.test(table) && !run.at().isBefore(start)) {
                runs.merge(
                        table + "/" + run.key(),
                        new TableRun(table, run.forOperator()),
                        BinaryOperator.maxBy(Comparator.comparing(each -> each.run.at())));
            }
            if (runs.size() > MOST_RUNS) {
                throw new Failure("There are over 100,000 such runs. Name some tables, or give a later --since.");
            }
        };
        LocalDate firstDay = LocalDate.ofInstant(start, ZoneOffset.UTC);
        Set<RunFiles.File> done = new HashSet<>();
        for (int listing = 1; ; listing++) {
            List<String> listed = files.list();
            long gone = runFiles.among(listed).stream()
                    .filter(file -> !file.day().isBefore(firstDay) && done.add(file))
                    .filter(file -> !runFiles.read(file, line -> add.accept(line.table(), line.run())))
                    .count();
            if (gone == 0) {
                statusFile
                        .readAll(listed)
                        .forEach(content -> content.tables()
                                .forEach((table, history) -> history.runs().forEach(run -> add.accept(table, run))));
                return runs.values().stream()
                        .sorted(Comparator.comparing(TableRun::run, RunEntry.NEWEST_FIRST.reversed())
                                .thenComparing(TableRun::table))
                        .toList();
            } else if (listing == MOST_LISTINGS) {
                throw new Failure("Another process kept rearranging the files of runs. Try again.");
            }
        }
    }
}
