package dev.landfall.engine;

import static java.util.Objects.requireNonNull;

import dev.landfall.load.TableLoad;
import dev.landfall.pipeline.Settings;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.source.Connector;
import dev.landfall.util.Cancellation;
import dev.landfall.workflow.StepWork;
import dev.landfall.workflow.TableWork;
import dev.landfall.workflow.WorkItem;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.camel.Exchange;

/**
 * Makes a work item wait for its turn without holding a thread: a step for its inputs, a table for room on its connection,
 * and a curated table for both. Thread-safe.
 */
public final class Turns {
    private final Map<String, Slots> connections = new HashMap<>();
    private final Set<WorkItem> inTurn = ConcurrentHashMap.newKeySet();
    private final Executor threads;
    private final Cancellation cancellation;

    Turns(Settings settings, Executor threads, Cancellation cancellation) {
        settings.connections()
                .forEach((name, connection) -> connections.put(name, new Slots(connection.maxConcurrent())));
        // Each DuckDB takes its full allowance of memory.
        connections.put(StepSpec.DUCKDB, new Slots(1));
        connections.put(Connector.NO_CONNECTION, new Slots(Connector.WITHOUT_CONNECTION_AT_ONCE));
        this.threads = threads;
        this.cancellation = cancellation;
    }

    public CompletableFuture<?> await(Exchange exchange) {
        WorkItem item = WorkItems.of(exchange);
        CompletableFuture<Void> turn = item instanceof TableWork
                ? item.inputsEnded().thenCompose(ended -> slots(item).acquire()).thenRun(() -> inTurn.add(item))
                : item.inputsEnded();
        return turn.thenRunAsync(item::startClock, threads);
    }

    /** Gives what the item's own route takes. */
    public Object begin(Exchange exchange) {
        WorkItem item = WorkItems.of(exchange);
        if (item instanceof StepWork) {
            cancellation.throwIfCancelled();
        }
        return item instanceof TableWork table ? table.load() : item;
    }

    /** A table's turn ends with its last pass, or with its failure. */
    public TableLoad end(Exchange exchange) {
        TableWork table = (TableWork) WorkItems.of(exchange);
        try {
            table.endPass();
        } finally {
            if (inTurn.remove(table)) {
                slots(table).release();
            }
        }
        return table.load();
    }

    private Slots slots(WorkItem item) {
        return requireNonNull(connections.get(item.spec().connection()));
    }

    /** A fair semaphore whose waiters are futures. */
    private static final class Slots {
        private final Queue<CompletableFuture<Void>> waiting = new ArrayDeque<>();
        private int free;

        Slots(int free) {
            this.free = free;
        }

        synchronized CompletableFuture<Void> acquire() {
            CompletableFuture<Void> turn = new CompletableFuture<>();
            waiting.add(turn);
            grant();
            return turn;
        }

        synchronized void release() {
            free++;
            grant();
        }

        private void grant() {
            for (; free > 0 && !waiting.isEmpty(); free--) {
                waiting.remove().complete(null);
            }
        }
    }
}
