package dev.landfall.parquet;

import org.jspecify.annotations.Nullable;

/** A Parquet file is damaged, or is not what its reader was told to expect. The message is a clause. */
public final class UnreadableFileException extends RuntimeException {
    public UnreadableFileException(String problem, @Nullable Throwable cause) {
        super(problem, cause);
    }
}
