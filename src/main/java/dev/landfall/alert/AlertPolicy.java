package dev.landfall.alert;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.Origin;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what Teams is told, and when: a failure at once, a reminder each hour, and the recovery. Tables that fail
 * together count as one. Thread-safe.
 */
public final class AlertPolicy {
    /** How long an alert waits for others to join it. With it, cards stay below Teams' 25 in five minutes. */
    private static final Duration BATCH_DELAY = Duration.ofSeconds(15);

    private static final Duration REMINDER_INTERVAL = Duration.ofHours(1);
    private static final Duration RETRY_DELAY = Duration.ofMinutes(1);
    private static final String UNREACHABLE = "unreachable";
    private static final String FLAPS =
            " It fails and recovers by turns, so its recovery will be told once it has lasted an hour.";

    /** One failed run. {@code lastSuccess} tells whether the table has succeeded since the incident of other tables began. */
    public record TableFailure(
            AlertMessage.Failed failure,
            String connection,
            boolean isTransient,
            @Nullable Instant lastSuccess) {
        /** Without the names and numbers that differ from table to table. */
        String cause() {
            String general =
                    failure.error().replace(failure.table(), "").replaceAll("'[^']*'|\"[^\"]*\"|\\d+|\\. .*", "");
            return connection + ":" + (isTransient ? UNREACHABLE : Origin.digest(List.of(general)));
        }
    }

    /** A card, and the incidents as they were when it was written. */
    public record DueAlert(AlertMessage alertMessage, Map<String, AlertState> covers) {}

    private final String pipeline;
    private final Clock clock;
    private final Map<String, AlertState> incidents;

    /** The latest failure of each table that this process has seen fail. */
    private final Map<String, AlertMessage.Failed> failures = new HashMap<>();

    /** Tables that this process has run. The incidents of others are another run's to report. */
    private final Set<String> tablesRun = new TreeSet<>();

    /** When each table's last recovery was told. */
    private final Map<String, Instant> recoveries;

    private final Notices notices = new Notices();
    private @Nullable Instant dueAt;

    public AlertPolicy(String pipeline, Map<String, AlertState> stored, Map<String, Instant> recoveries, Clock clock) {
        this.recoveries = new HashMap<>(recoveries);
        this.pipeline = pipeline;
        this.incidents = new HashMap<>(stored);
        this.clock = clock;
    }

    public synchronized void failed(TableFailure tableFailure) {
        String table = tableFailure.failure.table();
        tablesRun.add(table);
        failures.put(table, tableFailure.failure);
        AlertState old = incidents.get(table);
        // A table that fails again before its recovery was reported has, for the reader, never recovered.
        if (old != null && (tableFailure.isTransient || !old.cause().endsWith(UNREACHABLE))) {
            incidents.put(table, old.failing(old.flaps()));
            return;
        }
        Instant lastSuccess = requireNonNullElse(tableFailure.lastSuccess, Instant.MIN);
        String cause = tableFailure.cause();
        Optional<AlertState> shared = incidents.values().stream()
                .filter(other -> !other.over() && other.cause().equals(cause) && lastSuccess.isBefore(other.since()))
                .findFirst();
        boolean flaps = recoveries().containsKey(table) || (old != null && old.flaps());
        incidents.put(
                table,
                shared.orElseGet(() -> AlertState.beginning(cause, clock.instant(), flaps))
                        .failing(flaps));
    }

    public synchronized void noticed(String table, long newRejects, List<String> schemaChanges) {
        notices.add(table, newRejects, schemaChanges);
    }

    /** Those of the last hour. */
    public synchronized Map<String, Instant> recoveries() {
        recoveries.values().removeIf(told -> told.plus(AlertState.SETTLING).isBefore(clock.instant()));
        return new TreeMap<>(recoveries);
    }

    public synchronized void succeeded(String table) {
        tablesRun.add(table);
        incidents.computeIfPresent(table, (same, incident) -> incident.succeededAt(clock.instant()));
    }

    /** For a table that is no longer run. */
    public synchronized void forget(String table) {
        incidents.remove(table);
        failures.remove(table);
    }

    /** The card that is due, if any. With {@code last}, it does not wait for other alerts. */
    public synchronized Optional<DueAlert> due(boolean last) {
        Instant now = clock.instant();
        Map<String, AlertState> own = new TreeMap<>(incidents);
        own.keySet().retainAll(tablesRun);
        List<AlertState> open = own.values().stream()
                .filter(incident -> !incident.over())
                .distinct()
                .toList();
        boolean unreported = own.values().stream().anyMatch(incident -> incident.toldAt() == null);
        boolean ended = own.values().stream()
                .anyMatch(incident -> incident.over() && open.stream().noneMatch(incident::isSameIncident));
        boolean reminderDue = open.stream()
                .anyMatch(incident -> !incident.isSettling()
                        && incident.toldAt() != null
                        && !incident.toldAt().plus(REMINDER_INTERVAL).isAfter(now));
        List<AlertMessage.Notice> news = notices.due(now, last);
        if (!unreported && !ended && !reminderDue && news.isEmpty()) {
            dueAt = null;
            return Optional.empty();
        }
        dueAt = requireNonNullElse(dueAt, now.plus(BATCH_DELAY));
        if (!last && now.isBefore(dueAt)) {
            return Optional.empty();
        }
        List<AlertMessage.Failed> failed = own.entrySet().stream()
                .filter(entry -> !(entry.getValue().over() || entry.getValue().isSettling())
                        || entry.getValue().toldAt() == null)
                // New failures first, in case the card cannot hold everything.
                .sorted(Comparator.comparing(entry -> entry.getValue().toldAt() != null))
                .flatMap(entry -> Stream.ofNullable(failures.get(entry.getKey()))
                        .map(latest -> new AlertMessage.Failed(
                                latest.table(),
                                latest.error() + (entry.getValue().flaps() ? FLAPS : ""),
                                latest.window(),
                                latest.runId(),
                                entry.getValue().since())))
                .toList();
        List<String> recovered = own.entrySet().stream()
                .filter(entry -> entry.getValue().over())
                .map(Map.Entry::getKey)
                .toList();
        return Optional.of(new DueAlert(new AlertMessage(pipeline, failed, recovered, news, !unreported), own));
    }

    /** A card that Teams did not take is written again later. */
    public synchronized void posted(DueAlert dueAlert, boolean accepted) {
        Instant now = clock.instant();
        dueAt = accepted ? null : now.plus(RETRY_DELAY);
        if (!accepted) {
            return;
        }
        notices.posted(dueAlert.alertMessage.notices());
        dueAlert.covers.forEach((table, then) -> {
            if (then.over()) {
                recoveries.put(table, now);
                // If it has failed again while the card was on its way, that is a new incident.
                incidents.computeIfPresent(
                        table,
                        (same, incident) -> incident.over() ? null : AlertState.beginning(incident.cause(), now, true));
            } else {
                incidents.replaceAll(
                        (other, incident) -> incident.isSameIncident(then) ? incident.reportedAt(now) : incident);
            }
        });
    }

    /** {@code stored}, with what this process knows better. */
    public synchronized Map<String, AlertState> over(Map<String, AlertState> stored) {
        Map<String, AlertState> all = new TreeMap<>(stored);
        tablesRun.forEach(table -> all.compute(table, (same, any) -> incidents.get(table)));
        return all;
    }
}
