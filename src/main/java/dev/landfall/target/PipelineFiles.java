package dev.landfall.target;

import java.util.List;
import java.util.Optional;

/** The pipeline's own small files, which belong to no table. Thread-safe. */
public interface PipelineFiles {
    List<String> list();

    Optional<byte[]> read(String name);

    /** Writes or replaces a file atomically. */
    void write(String name, byte[] content);

    /** If it exists. */
    void delete(String name);
}
