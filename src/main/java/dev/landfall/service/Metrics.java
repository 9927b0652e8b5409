package dev.landfall.service;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.load.Counts;
import dev.landfall.load.Receipt;
import dev.landfall.status.Outcome;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The service's metrics. Those of a table have its id as a label. */
final class Metrics {
    private static final String TABLE = "table";

    private final MeterRegistry registry;

    Metrics(MeterRegistry registry, BooleanSupplier configIsSound, BooleanSupplier fabricAnswers) {
        this.registry = registry;
        Gauge.builder("landfall.fabric.status.ok", () -> fabricAnswers.getAsBoolean() ? 1 : 0)
                .strongReference(true)
                .register(registry);
        Gauge.builder("landfall.config.ok", () -> configIsSound.getAsBoolean() ? 1 : 0)
                .strongReference(true)
                .register(registry);
    }

    /** Counters exist from the start, or Prometheus would miss their first step. */
    void add(String table, Supplier<TableView> view) {
        Supplier<Instant> success = () -> requireNonNullElse(view.get().lastSuccess(), Instant.EPOCH);
        Supplier<Number> successSeconds = () -> success.get().getEpochSecond();
        gauge("landfall.last.success.timestamp.seconds", table, successSeconds);
        gauge("landfall.failing", table, () -> view.get().state() == TableView.State.FAILING ? 1 : 0);
        gauge("landfall.stale", table, () -> view.get().state() == TableView.State.STALE ? 1 : 0);
        gauge("landfall.fabric.error", table, () -> view.get().state() == TableView.State.FABRIC_ERROR ? 1 : 0);
        gauge(
                "landfall.fabric.lag.seconds",
                table,
                () -> requireNonNullElse(view.get().lagSeconds(), Double.NaN));
        gauge("landfall.paused", table, () -> view.get().paused() ? 1 : 0);
        gauge(
                "landfall.checks.failing",
                table,
                () -> view.get().checks().stream()
                        .filter(check -> !check.passed())
                        .count());
        count(table, Counts.NONE, 0, false);
    }

    private void gauge(String name, String table, Supplier<Number> value) {
        Gauge.builder(name, value).tag(TABLE, table).strongReference(true).register(registry);
    }

    void record(Outcome outcome) {
        Receipt receipt = outcome.receipt();
        count(
                outcome.table(),
                receipt == null ? Counts.NONE : receipt.counts(),
                outcome.facts().newRejects(),
                outcome.status().isBad());
        registry.timer("landfall.run.duration", TABLE, outcome.table()).record(Duration.ofMillis(outcome.millis()));
    }

    private void count(String table, Counts counts, long rejected, boolean failed) {
        registry.counter("landfall.rows.rejected", TABLE, table).increment((double) rejected);
        registry.counter("landfall.rows.read", TABLE, table).increment((double) counts.read());
        registry.counter("landfall.rows.sent", TABLE, table).increment((double) counts.sent());
        registry.counter("landfall.rows.deleted", TABLE, table).increment((double) counts.deleted());
        registry.counter("landfall.bytes", TABLE, table).increment((double) counts.bytes());
        registry.counter("landfall.failures", TABLE, table).increment(failed ? 1 : 0);
    }

    void remove(String table) {
        registry.getMeters().stream()
                .filter(meter -> table.equals(meter.getId().getTag(TABLE)))
                .forEach(registry::remove);
    }
}
