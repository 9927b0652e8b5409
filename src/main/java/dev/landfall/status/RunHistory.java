package dev.landfall.status;

import static java.util.stream.Collectors.toMap;

import dev.landfall.alert.AlertPolicy;
import dev.landfall.load.RunContext;
import dev.landfall.pipeline.Shard;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StateFormat;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How tables' runs have ended, in this process and before it. A run that did work or failed is stored before anything shows
 * it, so that a kill takes nothing back. It is read on first use. Thread-safe.
 */
public final class RunHistory {

    /** While the target is down, a service keeps this many, and lets its tables go on without a try each. */
    private static final int MOST_UNWRITTEN = 20_000;

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);

    /** Longer than any schedule, so that only a table which has left the routes for good is forgotten. */
    private static final Duration LONGEST_SILENCE = Duration.ofDays(400);

    private record TableDay(String table, LocalDate day) {}

    private final PipelineFiles files;
    private final StatusFile statusFile;
    private final RunFiles runFiles;
    private final String pipeline;
    private final Map<String, TableHistory> histories = new ConcurrentHashMap<>();
    private final Queue<RunFiles.Line> unwritten = new LinkedBlockingQueue<>(MOST_UNWRITTEN);

    /** The files that have been read or written, with what each adds up to. */
    private final Map<RunFiles.File, Map<TableDay, DayTotals>> totals = new ConcurrentHashMap<>();

    private final Object writing = new Object();
    private final Object saving = new Object();
    private List<RunFiles.File> listed = List.of();

    private Instant nextWrite = Instant.MIN;
    private @Nullable AlertPolicy alertPolicy;

    public RunHistory(PipelineFiles files, String pipeline, Shard shard) {
        this.files = files;
        this.statusFile = new StatusFile(files, pipeline, shard);
        this.runFiles = new RunFiles(files, pipeline, shard);
        this.pipeline = pipeline;
    }

    public synchronized AlertPolicy alertPolicy() {
        if (alertPolicy == null) {
            StatusFile.Content stored = StatusFile.Content.NONE;
            try {
                readFiles(file -> file.stage() == RunFiles.Stage.NEW);
                stored = readStatus();
            } catch (Failure e) {
                // A target that is down must not keep its own failure from being told.
            }
            alertPolicy = new AlertPolicy(pipeline, stored.troubles(), stored.recoveries(), Clock.systemUTC());
        }
        return alertPolicy;
    }

    private StatusFile.Content readStatus() {
        StatusFile.Content stored = statusFile.read();
        stored.tables().forEach(this::merge);
        return stored;
    }

    private void merge(String table, TableHistory more) {
        histories.merge(table, more, TableHistory::with);
    }

    private void readFiles(Predicate<RunFiles.File> isWanted) {
        Set<RunFiles.File> known = Set.copyOf(totals.keySet());
        listed = runFiles.among(files.list());
        Map<RunFiles.File, Map<TableDay, DayTotals>> found = new HashMap<>();
        listed.stream()
                .filter(file -> runFiles.isOwn(file) && isWanted.test(file) && !totals.containsKey(file))
                .forEach(file -> {
                    Map<TableDay, DayTotals> sums = found.computeIfAbsent(file, any -> new HashMap<>());
                    runFiles.read(file, line -> {
                        merge(line.table(), TableHistory.of(line.run()));
                        addTo(sums, line);
                    });
                });
        known.stream().filter(file -> !listed.contains(file)).forEach(totals::remove);
        totals.putAll(found);
    }

    private static void addTo(Map<TableDay, DayTotals> sums, RunFiles.Line line) {
        DayTotals day = DayTotals.of(line.run());
        sums.merge(new TableDay(line.table(), day.day()), day, DayTotals::plus);
    }

    /** For a service: takes in all days, and what other processes have stored since. */
    public void refresh() {
        alertPolicy();
        synchronized (saving) {
            try {
                readFiles(file -> true);
                readStatus();
            } catch (Failure e) {
                // The tables' own runs tell of a target that is down.
            }
        }
    }

    public TableHistory of(String table) {
        alertPolicy();
        return histories.getOrDefault(table, TableHistory.NONE);
    }

    /** By table id, as far as {@link #refresh} has read them. Each list has the oldest day first. */
    public Map<String, List<DayTotals>> days() {
        Map<String, Map<LocalDate, DayTotals>> all = new HashMap<>();
        totals.values()
                .forEach(sums -> sums.forEach((key, day) ->
                        all.computeIfAbsent(key.table, any -> new TreeMap<>()).merge(key.day, day, DayTotals::plus)));
        return all.entrySet().stream()
                .collect(toMap(
                        Map.Entry::getKey, table -> List.copyOf(table.getValue().values())));
    }

    public void add(RunContext run, Outcome outcome) {
        String table = outcome.table();
        Optional<RunEntry> last = of(table).runs().stream().findFirst();
        RunEntry alone = RunEntry.of(run, outcome);
        Optional<RunEntry> folded = last.flatMap(alone::foldedWith);
        if (folded.isEmpty()) {
            // An idle stretch is written when it ends. Its first run is too, unless that tells nothing new.
            last.filter(earlier -> earlier.idle() != null)
                    .ifPresent(earlier -> unwritten.offer(new RunFiles.Line(StateFormat.VERSION, table, earlier)));
            if (alone.idle() == null
                    || last.filter(earlier -> earlier.status() == alone.status())
                            .isEmpty()) {
                unwritten.offer(new RunFiles.Line(StateFormat.VERSION, table, alone));
                tryWriting();
            }
        }
        merge(table, TableHistory.of(folded.orElse(alone)));
        if (outcome.status() == Outcome.Status.OK && !alone.windowOnly()) {
            alertPolicy().succeeded(table);
        }
        alertPolicy()
                .noticed(table, outcome.facts().newRejects(), outcome.facts().schemaChanges());
    }

    /** Runs that end while a file is being written share the next one. */
    private void tryWriting() {
        synchronized (writing) {
            try {
                if (nextWrite.isBefore(Instant.now())) {
                    write();
                }
            } catch (Failure e) {
                nextWrite = Instant.now().plus(PAUSE_AFTER_FAILURE);
            }
        }
    }

    private void write() {
        synchronized (writing) {
            List<RunFiles.Line> lines = List.copyOf(unwritten);
            if (!lines.isEmpty()) {
                Map<TableDay, DayTotals> sums = new HashMap<>();
                lines.forEach(line -> addTo(sums, line));
                totals.put(runFiles.write(LocalDate.now(ZoneOffset.UTC), RunFiles.Stage.NEW, lines::forEach), sums);
                lines.forEach(line -> {
                    // Here too, so that a status file which is saved from now on has it.
                    merge(line.table(), TableHistory.of(line.run()));
                    unwritten.remove();
                });
            }
            nextWrite = Instant.MIN;
        }
    }

    /** Keeps what other processes have written meanwhile. Says what went wrong, if anything did. */
    public Optional<String> save() {
        AlertPolicy alerts = alertPolicy();
        synchronized (saving) {
            try {
                StatusFile.Content stored = readStatus();
                Set<RunFiles.File> saved = new HashSet<>();
                synchronized (writing) {
                    write();
                    saved.addAll(totals.keySet());
                }
                listed.stream()
                        .filter(file -> file.stage() != RunFiles.Stage.NEW || !runFiles.isOwn(file))
                        .forEach(saved::add);
                Instant oldest = Instant.now().minus(LONGEST_SILENCE);
                histories
                        .values()
                        .removeIf(history -> history.runs().stream()
                                .noneMatch(run -> run.at().isAfter(oldest)));
                statusFile.write(new StatusFile.Content(
                        StateFormat.VERSION,
                        new TreeMap<>(histories),
                        alerts.over(stored.troubles()),
                        alerts.recoveries()));
                listed = runFiles.tidy(saved, LocalDate.now(ZoneOffset.UTC));
                saved.stream().filter(file -> !listed.contains(file)).forEach(totals::remove);
                return Optional.empty();
            } catch (Failure e) {
                return Optional.of("The run is not in the status file. " + Secret.redact(e.getMessage()));
            }
        }
    }
}
