package dev.landfall.service;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.landfall.config.BadRow;
import dev.landfall.config.Config;
import dev.landfall.config.ControlSpec;
import dev.landfall.config.Dependencies;
import dev.landfall.config.Schedule;
import dev.landfall.config.Shard;
import dev.landfall.config.Spec;
import dev.landfall.config.TableSpec;
import dev.landfall.config.TaskSpec;
import dev.landfall.run.Logbook;
import dev.landfall.run.Run;
import dev.landfall.run.StatusFile;
import dev.landfall.source.file.DropSettings;
import dev.landfall.source.file.DropSource;
import dev.landfall.source.file.store.LocalStore;
import dev.landfall.sql.Row;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The service's duties, kept in step with the routes and the control tables. Thread-safe. */
final class Roster {
    /** Starts a duty's run. With {@code insists}, one that is under way is followed by another. */
    interface Starter {
        void ask(Duty duty, boolean insists);
    }

    private final Logbook logbook;
    private final Shard shard;
    private final Timetable timetable;
    private final Lookout lookout;
    private final Starter starter;
    private final Consumer<Duty> whenTaken;
    private final Map<String, Duty> duties = new ConcurrentSkipListMap<>();
    private final Map<String, List<Row>> rows = new HashMap<>();
    private volatile Config config;

    Roster(
            Config config,
            Logbook logbook,
            Shard shard,
            Timetable timetable,
            Lookout lookout,
            Starter starter,
            Consumer<Duty> whenTaken) {
        this.config = config;
        this.logbook = logbook;
        this.shard = shard;
        this.timetable = timetable;
        this.lookout = lookout;
        this.starter = starter;
        this.whenTaken = whenTaken;
    }

    /** With the rows as they were last read. */
    Config config() {
        return config;
    }

    /** Retired ones included, until their last run has ended. */
    Collection<Duty> all() {
        return duties.values();
    }

    Optional<Duty> find(String id) {
        return Optional.ofNullable(duties.get(id)).filter(duty -> !duty.isRetired());
    }

    synchronized void apply(Config changed) {
        update(changed, spec -> true).forEach(this::runIfDue);
    }

    /** After a control table has been read. The first time, only what is due runs, as for any table at a start. */
    private void list(ControlSpec control, List<Row> read) {
        boolean first = rows.put(control.id(), read) == null;
        for (Duty duty : update(config, spec -> spec.route().equals(control.id()) && !(spec instanceof ControlSpec))) {
            if (first) {
                runIfDue(duty);
            } else {
                starter.ask(duty, false);
            }
        }
    }

    /** Returns the duties that {@code concerns} picks. All are in place before any of them runs. */
    private List<Duty> update(Config changed, Predicate<Spec> concerns) {
        config = changed.withRows(rows);
        Map<String, Spec> wanted = config.specs().stream()
                .filter(spec ->
                        spec.enabled() && (spec instanceof ControlSpec || shard.has(spec, config.dependencies())))
                .collect(toMap(Spec::id, spec -> spec, (one, other) -> one, TreeMap::new));
        rows.keySet().retainAll(wanted.keySet());
        duties.forEach((id, duty) -> {
            if (!wanted.containsKey(id) && !duty.isRetired()) {
                RunLog.LOG.warn(id + " has left the routes, and no longer runs.");
                duty.retire();
                timetable.remove(id);
                lookout.remove(id);
            }
        });
        // Steps last, so that they find their inputs under way.
        return wanted.values().stream()
                .sorted(Comparator.comparingInt(config.dependencies()::level))
                .map(this::take)
                .filter(duty -> concerns.test(duty.spec()))
                .toList();
    }

    private Duty take(Spec spec) {
        String id = spec.id();
        Duty duty = requireNonNullElse(duties.get(id), new Duty(spec));
        if (duties.putIfAbsent(id, duty) == null) {
            whenTaken.accept(duty);
        }
        duty.follow(spec);
        Schedule schedule = spec.timing().schedule();
        if (clockOf(spec).equals(id)) {
            timetable.put(id, schedule, () -> starter.ask(duty, false));
        } else {
            timetable.remove(id);
        }
        if (schedule instanceof Schedule.Every every
                && every.onArrival()
                && spec instanceof TableSpec table
                && table.source() instanceof DropSource drop
                && config.settings().connections().get(table.connection()) instanceof DropSettings folder
                && folder.store() instanceof LocalStore local) {
            lookout.watch(id, local.root(), drop.include(), () -> starter.ask(duty, true));
        } else {
            lookout.remove(id);
        }
        return duty;
    }

    /** Whose schedule starts it. The rows of a control table run when that has been read. */
    static String clockOf(Spec spec) {
        return spec instanceof BadRow || (spec instanceof TableSpec table && table.listing() != null)
                ? spec.route()
                : spec.id();
    }

    /** A failing one too, since a restart or a changed route is how it is mended. */
    private void runIfDue(Duty duty) {
        Spec spec = duty.spec();
        // One of these inputs is about to run, and starts the step when it ends.
        if (spec instanceof TaskSpec task
                && task.followsInputs()
                && config.dependencies().inputsOf(task).stream()
                        .flatMap(input -> find(input.id()).stream())
                        .anyMatch(input ->
                                input.isBusy() || (input.spec() instanceof TaskSpec step && step.followsInputs()))) {
            return;
        }
        StatusFile.History history = logbook.of(spec.id());
        if (history.lastSuccess() == null
                || history.runs().get(0).status().isBad()
                || !spec.timing().schedule().after(history.lastSuccess()).isAfter(Instant.now())
                || (spec instanceof ControlSpec && !rows.containsKey(spec.id()))
                || spec instanceof BadRow
                || (spec instanceof TaskSpec task && task.followsInputs())) {
            starter.ask(duty, false);
        }
    }

    /** Of a step's inputs that run together, the last to end starts it. */
    synchronized void ended(Spec spec, Run run) {
        if (spec instanceof ControlSpec control && find(control.id()).isPresent()) {
            run.rows().values().forEach(read -> list(control, read));
        }
        Dependencies dependencies = config.dependencies();
        dependencies.followersOf(spec).stream()
                .filter(task -> task.followsInputs()
                        && dependencies.inputsOf(task).stream()
                                .flatMap(input -> find(input.id()).stream())
                                .noneMatch(Duty::isBusy))
                .flatMap(task -> find(task.id()).stream())
                .forEach(duty -> starter.ask(duty, true));
    }

    /** Returns the ids of the retired duties that had come to rest. */
    synchronized List<String> dismissRetired() {
        List<String> gone = duties.values().stream()
                .filter(duty -> duty.isRetired() && !duty.isBusy())
                .map(duty -> duty.spec().id())
                .toList();
        gone.forEach(duties::remove);
        return gone;
    }
}
