package dev.landfall.service;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.landfall.data.TableName;
import dev.landfall.fabric.MirrorReport;
import dev.landfall.fabric.TableReport;
import dev.landfall.load.Receipt;
import dev.landfall.load.RunFacts;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.status.Outcome;
import dev.landfall.status.RunEntry;
import dev.landfall.status.TableHistory;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one table is, for the page, the API, the probe and the metrics. It holds no row data.
 *
 * @param problem why it is not healthy
 * @param lagSeconds how long Fabric has had a file without syncing; null where no Fabric reports
 * @param runs the newest first
 * @param rows null while no run has been able to tell
 * @param rowsCountedAt set if the table has changed since
 * @param inputs the ids of what it is made from or waits for
 */
public record TableView(
        String id,
        String target,
        String connection,
        String schedule,
        State state,
        boolean running,
        @Nullable String problem,
        @Nullable Instant lastSuccess,
        @Nullable String watermark,
        @Nullable Instant nextRun,
        @Nullable Long lagSeconds,
        List<RunEntry> runs,
        boolean paused,
        @Nullable Long rows,
        @Nullable Instant rowsCountedAt,
        long rejects,
        List<RunFacts.CheckResult> checks,
        List<String> inputs) {
    public enum State {
        FAILING,
        FABRIC_ERROR,
        STALE,
        PAUSED,
        NEW,
        HELD,
        WAITING,
        OK;

        public boolean isDown() {
            return compareTo(STALE) <= 0;
        }

        @JsonValue
        @Override
        public String toString() {
            return Names.fold(name()).replace('_', ' ');
        }
    }

    static TableView of(
            ScheduledTable scheduled,
            TableHistory history,
            Optional<MirrorReport> fabric,
            Optional<Instant> nextRun,
            List<Spec> inputs) {
        Spec spec = scheduled.spec();
        List<RunEntry> runs = history.runs().stream().map(RunEntry::forPublic).toList();
        Optional<RunEntry> decisive = history.decisive().map(RunEntry::forPublic);
        Optional<TableName> target = Optional.ofNullable(spec instanceof TableSpec table ? table.target() : null);
        Optional<String> inFabric = fabric.flatMap(report -> target.flatMap(report::problem));
        Instant fresh = history.lastFresh().orElseGet(scheduled::since);
        State state = runs.isEmpty() || Receipt.DROPPED.equals(runs.get(0).pass())
                ? State.NEW
                : runs.get(0).status() == Outcome.Status.HELD ? State.HELD : State.OK;
        String problem = null;
        if (decisive.filter(run -> run.status().isBad()).isPresent()) {
            state = State.FAILING;
            problem = decisive.orElseThrow().message();
        } else if (inFabric.isPresent()) {
            state = State.FABRIC_ERROR;
            problem = Outcome.explain(new Failure(inFabric.get()), spec.id());
        } else if (scheduled.isPaused()) {
            state = State.PAUSED;
        } else if (spec.timing().staleAt(fresh).isBefore(Instant.now())) {
            state = State.STALE;
            problem = "No run has succeeded since " + fresh.truncatedTo(ChronoUnit.SECONDS) + ".";
        } else if (decisive.filter(run -> run.status() == Outcome.Status.WAITING)
                .isPresent()) {
            state = State.WAITING;
            problem = decisive.orElseThrow().message();
        }
        return new TableView(
                spec.id(),
                spec.destination(),
                spec.connection(),
                spec.timing().schedule().toString(),
                state,
                scheduled.isBusy(),
                problem,
                history.lastSuccess(),
                runs.stream()
                        .takeWhile(run -> !Receipt.DROPPED.equals(run.pass()))
                        .flatMap(run -> Stream.ofNullable(run.watermark()))
                        .findFirst()
                        .orElse(null),
                nextRun.filter(time -> !scheduled.isPaused()).orElse(null),
                fabric.flatMap(report -> target.map(name -> lag(report.table(name), runs)))
                        .orElse(null),
                runs,
                scheduled.isPaused(),
                history.rows() == null ? null : history.rows().rows(),
                history.rowsCountedAt().orElse(null),
                history.rejects() == null ? 0 : history.rejects().rows(),
                history.checks(),
                Stream.concat(
                                inputs.stream().map(Spec::id),
                                spec instanceof TableSpec table ? table.source().parent().stream() : Stream.empty())
                        .toList());
    }

    private static long lag(Optional<TableReport> report, List<RunEntry> runs) {
        Instant synced = report.map(TableReport::lastSync).orElse(Instant.EPOCH);
        return runs.stream()
                .filter(run -> run.counts() != null
                        && run.counts().files() > 0
                        && run.at().isAfter(synced))
                .mapToLong(run -> Duration.between(run.ended(), Instant.now()).toSeconds())
                .max()
                .orElse(0);
    }
}
