package dev.landfall.target.delta;

import dev.landfall.util.Failure;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The threads that read and rewrite data files. All tables share them, which bounds the memory that this takes. */
final class FileWorkers {
    private static final long HEAP_EACH = 64L << 20;
    private static final int MOST = 8;

    private static final ExecutorService THREADS = Executors.newFixedThreadPool(
            (int) Math.max(
                    1,
                    Math.min(
                            Runtime.getRuntime().availableProcessors(),
                            Math.min(MOST, Runtime.getRuntime().maxMemory() / HEAP_EACH))),
            work -> {
                Thread thread = new Thread(work, "delta-files");
                thread.setDaemon(true);
                return thread;
            });

    private FileWorkers() {}

    /** Returns or throws only when no work is left running. After a failure, no more is begun. */
    static <T> FileChanges each(List<T> items, Function<T, FileChanges> work) {
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        List<CompletableFuture<FileChanges>> results = items.stream()
                .map(item -> CompletableFuture.supplyAsync(
                                () -> failure.get() == null ? work.apply(item) : FileChanges.NONE, THREADS)
                        .exceptionally(error -> {
                            failure.compareAndSet(null, error);
                            return FileChanges.NONE;
                        }))
                .toList();
        FileChanges all = results.stream().map(CompletableFuture::join).reduce(FileChanges.NONE, FileChanges::plus);
        Throwable first = failure.get();
        if (first != null) {
            throw Failure.of(first);
        }
        return all;
    }
}
