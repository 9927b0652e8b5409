package dev.landfall.service;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.landfall.config.Schedule;
import dev.landfall.engine.Engine;
import dev.landfall.engine.FileArrivalTrigger;
import dev.landfall.pipeline.InvalidEntry;
import dev.landfall.pipeline.Listing;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Shard;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TablePatterns;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.Source;
import dev.landfall.status.RunHistory;
import dev.landfall.status.TableHistory;
import dev.landfall.workflow.Run;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The service's tables, kept in step with the routes and what their listings hold. Thread-safe. */
final class ScheduledTables {
    /** Starts a table's run. With {@code evenIfRunning}, one that is under way is followed by another. */
    interface Starter {
        void ask(ScheduledTable scheduled, boolean evenIfRunning);
    }

    private final RunHistory runHistory;
    private final Shard shard;
    private final JobSchedule jobSchedule;
    private final FileArrivalTrigger arrivalTrigger;
    private final Starter starter;
    private final Consumer<ScheduledTable> whenAdded;
    private final Map<String, ScheduledTable> byId = new ConcurrentSkipListMap<>();
    private final Map<String, Listing.Entries> entries = new HashMap<>();
    /** The listings whose next reading is for a change of the routes, and not for their schedule. */
    private final Set<String> reloaded = new HashSet<>();

    private volatile Pipeline config;

    ScheduledTables(
            Engine engine,
            Pipeline config,
            Shard shard,
            JobSchedule jobSchedule,
            Starter starter,
            Consumer<ScheduledTable> whenAdded) {
        this.config = config;
        this.runHistory = engine.runHistory();
        this.shard = shard;
        this.jobSchedule = jobSchedule;
        this.arrivalTrigger = new FileArrivalTrigger(engine);
        this.starter = starter;
        this.whenAdded = whenAdded;
    }

    /** With the entries as they were last read. */
    Pipeline config() {
        return config;
    }

    /** Retired ones included, until their last run has ended. */
    Collection<ScheduledTable> all() {
        return byId.values();
    }

    Optional<ScheduledTable> find(String id) {
        return Optional.ofNullable(byId.get(id)).filter(scheduled -> !scheduled.isRetired());
    }

    synchronized void apply(Pipeline changed) {
        changed.specs().stream()
                .filter(TablePatterns.class::isInstance)
                .map(Spec::id)
                .forEach(reloaded::add);
        // What wildcards match depends on the routes, so those tables wait for the next reading, which is due now.
        update(
                        changed,
                        spec -> spec.listedBy()
                                .filter(TablePatterns.class::isInstance)
                                .isEmpty())
                .forEach(this::runIfDue);
    }

    /** After a listing has been read. The first time, only what is due runs, as for any table at a start. */
    private void list(String listing, Listing.Entries read) {
        boolean isNew = entries.put(listing, read) == null;
        boolean onlyDue = reloaded.remove(listing) || isNew;
        Predicate<Spec> isEntry =
                spec -> spec.listedBy().isPresent() && spec.route().equals(listing);
        Predicate<Spec> hasWaited = spec -> isNew
                && config.dependencies().inputsOf(spec).stream()
                        .anyMatch(input -> input.route().equals(listing));
        for (ScheduledTable scheduled : update(config, isEntry.or(hasWaited))) {
            if (onlyDue) {
                runIfDue(scheduled);
            } else if (!awaitsInput(scheduled.spec(), isEntry)) {
                starter.ask(scheduled, false);
            }
        }
    }

    /** Returns the tables that {@code concerns} picks. All are in place before any of them runs. */
    private List<ScheduledTable> update(Pipeline changed, Predicate<Spec> concerns) {
        config = changed.withEntries(entries);
        Map<String, Spec> wanted = config.specs().stream()
                .filter(spec -> spec.enabled() && (spec instanceof Listing || shard.has(spec, config.dependencies())))
                .collect(toMap(Spec::id, spec -> spec, (one, other) -> one, TreeMap::new));
        entries.keySet().retainAll(wanted.keySet());
        byId.forEach((id, scheduled) -> {
            if (!wanted.containsKey(id) && !scheduled.isRetired()) {
                RunLog.LOG.warn(id + " has left the routes, and no longer runs.");
                scheduled.retire();
                jobSchedule.remove(id);
                arrivalTrigger.remove(id);
            }
        });
        // Steps last, so that they find their inputs under way.
        return wanted.values().stream()
                .sorted(Comparator.comparingInt(config.dependencies()::level))
                .map(this::schedule)
                .filter(scheduled -> concerns.test(scheduled.spec()))
                .toList();
    }

    private ScheduledTable schedule(Spec spec) {
        String id = spec.id();
        ScheduledTable scheduled = requireNonNullElse(byId.get(id), new ScheduledTable(spec));
        if (byId.putIfAbsent(id, scheduled) == null) {
            whenAdded.accept(scheduled);
        }
        scheduled.follow(spec);
        Schedule schedule = spec.timing().schedule();
        if (scheduleOwner(spec).equals(id)) {
            jobSchedule.put(id, schedule, () -> starter.ask(scheduled, false));
        } else {
            jobSchedule.remove(id);
        }
        Source.WatchedFolder watched =
                schedule instanceof Schedule.Every every && every.onArrival() && spec instanceof TableSpec table
                        ? Optional.ofNullable(config.settings().connections().get(table.connection()))
                                .flatMap(table.source()::watchedFolder)
                                .orElse(null)
                        : null;
        if (watched != null) {
            arrivalTrigger.watch(id, watched.folder(), watched.include(), () -> starter.ask(scheduled, true));
        } else {
            arrivalTrigger.remove(id);
        }
        return scheduled;
    }

    /** Whose schedule starts it. The entries of a listing run when that has been read. */
    static String scheduleOwner(Spec spec) {
        return spec.listedBy().map(Listing::id).orElse(spec.id());
    }

    /** A failing one too, since a restart or a changed route is how it is mended. */
    private void runIfDue(ScheduledTable scheduled) {
        Spec spec = scheduled.spec();
        if (awaitsInput(spec, input -> true)
                || config.dependencies().inputsOf(spec).stream().anyMatch(config::isUnread)) {
            return;
        }
        TableHistory history = runHistory.of(spec.id());
        if (history.lastSuccess() == null
                || history.runs().get(0).status().isBad()
                || !spec.timing().schedule().after(history.lastSuccess()).isAfter(Instant.now())
                || (spec instanceof Listing && !entries.containsKey(spec.id()))
                || spec instanceof TablePatterns
                || spec instanceof InvalidEntry
                || followsInputs(spec)) {
            starter.ask(scheduled, spec instanceof TablePatterns);
        }
    }

    /** Of a step's inputs that run together, the last to end starts it. */
    synchronized void ended(Spec spec, Run run) {
        // Wildcards that have changed meanwhile are about to be read again.
        if (find(spec.id()).isPresent()
                && (!(spec instanceof TablePatterns) || config.specs().contains(spec))) {
            run.entries().forEach(this::list);
        }
        // What comes before it may have begun its next round, which would put the followers off for ever.
        Set<String> earlier =
                config.dependencies().upstreamOf(spec).stream().map(Spec::id).collect(toSet());
        for (StepSpec step : config.dependencies().followersOf(spec)) {
            if (follows(step, spec) && !awaitsInput(step, input -> !earlier.contains(input.id()))) {
                find(step.id()).ifPresent(scheduled -> starter.ask(scheduled, true));
            }
        }
    }

    private static boolean followsInputs(Spec spec) {
        return spec.asStep().filter(StepSpec::followsInputs).isPresent();
    }

    /** The rows of a job control table follow each other whatever its schedule. */
    private static boolean follows(Spec step, Spec input) {
        return followsInputs(step)
                || (input.listedBy().isPresent() && step.route().equals(input.route()));
    }

    /** Whether an input that {@code counts} is under way whose end will start it, at once or by way of other steps. */
    private boolean awaitsInput(Spec spec, Predicate<Spec> counts) {
        Set<String> seen = new HashSet<>();
        for (Deque<Spec> open = new ArrayDeque<>(List.of(spec)); !open.isEmpty(); ) {
            Spec follower = open.remove();
            config.dependencies().inputsOf(follower).stream()
                    .filter(input -> follows(follower, input) && counts.test(input) && seen.add(input.id()))
                    .forEach(open::add);
        }
        return seen.stream().flatMap(id -> find(id).stream()).anyMatch(ScheduledTable::isBusy);
    }

    /** Returns the ids of the retired tables that have stopped running. */
    synchronized List<String> removeRetired() {
        List<String> gone = byId.values().stream()
                .filter(scheduled -> scheduled.isRetired() && !scheduled.isBusy())
                .map(scheduled -> scheduled.spec().id())
                .toList();
        gone.forEach(byId::remove);
        return gone;
    }
}
