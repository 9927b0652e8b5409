package dev.landfall.workflow;

import dev.landfall.data.Watermark;
import dev.landfall.data.WriteMode;
import dev.landfall.fabric.Fabric;
import dev.landfall.load.Differences;
import dev.landfall.load.Receipt;
import dev.landfall.load.RunFacts.CheckResult;
import dev.landfall.load.TableLoad;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.pipeline.Safeguards;
import dev.landfall.pipeline.TableCheck;
import dev.landfall.status.RunEntry;
import dev.landfall.status.RunHistory;
import dev.landfall.target.TableState;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.Message;
import dev.landfall.workflow.CheckQueries.Answer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Once a table has landed: fails it if it is not fresh, breaks a check, or has differed in a scheduled comparison. */
public record TableChecker(RunHistory runHistory, Executor pool) {

    public boolean isWanted(TableWork table) {
        Safeguards rules = table.load().safeguards();
        return table.run.purpose().writes()
                && (rules.freshness() != null || !rules.checks().isEmpty() || rules.compareEvery() != null);
    }

    /** For a curated table that was skipped: a check's query may read tables that have changed. */
    public boolean isOutstanding(TableWork table) {
        return isWanted(table) && table.facts().checks().isEmpty();
    }

    /** Tables queue for a thread of the pool. */
    public CompletableFuture<TableLoad> check(TableWork table) {
        return CompletableFuture.supplyAsync(() -> requirePassed(table), pool);
    }

    private TableLoad requirePassed(TableWork table) {
        TableLoad load = table.load();
        Optional<TableState> state = load.target()
                .state()
                .filter(known -> Checkpoint.from(known.checkpoint()).isPresent());
        String version = state.map(
                        known -> known.generation() + ":" + known.version().orElse(known.files()))
                .orElse(null);
        List<Answer> answers = new ArrayList<>();
        Optional.ofNullable(load.safeguards().freshness())
                .map(age -> freshness(Checkpoint.of(state).flatMap(Checkpoint::watermark), age, Instant.now()))
                .ifPresent(result -> answers.add(new Answer(result, Optional.empty())));
        answers.addAll(version == null ? beforeAnyRow(load) : onLandedRows(load, version));
        table.comparison()
                .or(() -> load.receipt().map(Receipt::differences))
                .map(found -> compared(found, load.spec().write().mode()))
                .ifPresent(answers::add);
        load.checked(answers.stream().map(Answer::result).toList(), version);
        answers.stream()
                .filter(answer -> !answer.result().passed())
                .map(TableChecker::describe)
                .reduce((some, more) -> Message.format("%s %s", some, more))
                .ifPresent(message -> {
                    throw new Failure(message, null);
                });
        return load;
    }

    /** A time without a zone counts as UTC, and a date lasts until its end. */
    static CheckResult freshness(Optional<Watermark> newest, Duration limit, Instant now) {
        if (newest.isEmpty() || !newest.get().kind().temporal()) {
            return new CheckResult(
                    "freshness",
                    false,
                    newest.isEmpty() ? "no row has a watermark" : "the watermark is no date or time");
        }
        Instant time = newest.get()
                .time()
                .plusDays(newest.get().kind() == Watermark.Kind.DATE ? 1 : 0)
                .toInstant(ZoneOffset.UTC);
        Duration age = Duration.between(time, now);
        return new CheckResult(
                "freshness",
                age.compareTo(limit) <= 0,
                "the newest data is from %s, %s ago".formatted(newest.get(), Formats.span(age)));
    }

    private static List<Answer> beforeAnyRow(TableLoad load) {
        return load.safeguards().checks().stream()
                .map(check -> new Answer(
                        new CheckResult(
                                check.name(),
                                !(check instanceof TableCheck.MinRows least && least.rows() > 0),
                                "nothing has landed"),
                        Optional.empty()))
                .toList();
    }

    /** A check that has passed on this version is not made again, unless it is a query, which may read anything. */
    private List<Answer> onLandedRows(TableLoad load, String version) {
        List<CheckResult> passed = runHistory.of(load.spec().id()).runs().stream()
                .limit(1)
                .map(RunEntry::facts)
                .filter(facts -> version.equals(facts.checkedVersion()))
                .flatMap(facts -> facts.checks().stream())
                .filter(CheckResult::passed)
                .toList();
        List<Answer> answers = new ArrayList<>();
        boolean isVisible = false;
        for (TableCheck check : load.safeguards().checks()) {
            Optional<CheckResult> known = passed.stream()
                    .filter(result -> !(check instanceof TableCheck.Query)
                            && result.name().equals(check.name()))
                    .findFirst();
            if (known.isEmpty() && !isVisible) {
                awaitVisible(load);
                isVisible = true;
            }
            answers.add(known.map(result -> new Answer(result, Optional.empty()))
                    .orElseGet(() -> new CheckQueries(load.destination(), load.spec()).run(check)));
        }
        return answers;
    }

    /** A mirror's SQL endpoint can lag the files by minutes. */
    private static void awaitVisible(TableLoad load) {
        load.target().follow(true, load.run().cancellation()).awaitApplied();
        load.destination()
                .fabric()
                .filter(Fabric::mirrors)
                .ifPresent(fabric ->
                        fabric.api().refreshSqlEndpoint(List.of(load.spec().target())));
    }

    private static Answer compared(Differences found, WriteMode mode) {
        boolean passed = found.faults() == 0 || found.repaired();
        String counts = "%s missing, %s extra, %s different"
                .formatted(
                        Formats.number(found.missing()),
                        Formats.number(found.extra()),
                        Formats.number(found.different()));
        return new Answer(
                new CheckResult(CheckResult.COMPARE, passed, counts + (found.repaired() ? "; repaired" : "")),
                Optional.of(Message.of("which this mends: "
                        + (mode == WriteMode.APPEND && found.extra() > 0
                                ? "landfall reseed ID --yes"
                                : "landfall compare ID --repair"))));
    }

    private static Message describe(Answer failed) {
        Message detail =
                failed.example().map(example -> Message.format(", %s", example)).orElse(Message.of(""));
        return Message.format(
                "The check '%s' failed: %s%s.",
                failed.result().name(), failed.result().found(), detail);
    }

    /** One that has found differences is due again at once. */
    public boolean isComparisonDue(TableWork table) {
        TableLoad load = table.load();
        Duration every = load.safeguards().compareEvery();
        if (every == null
                || !table.run.purpose().writes()
                || table.run.purpose().compares()
                || table.comparison().isPresent()
                || load.receipt().filter(Receipt::hasCounts).isEmpty()) {
            return false;
        }
        Instant last = runHistory.of(load.spec().id()).lastCompared();
        return last == null || !last.plus(every).isAfter(table.run.began());
    }

    public TableLoad beginComparison(TableWork table) {
        awaitVisible(table.load());
        return table.beginComparison();
    }
}
