package dev.landfall.target;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** {@code type: memory}: tables that last as long as the JVM, by their {@code url}. */
public final class MemoryKind implements TargetKind {
    static final Map<String, MemoryTarget.Contents> BY_URL = new ConcurrentHashMap<>();

    @Override
    public String type() {
        return "memory";
    }

    @Override
    public List<String> settings() {
        return List.of();
    }

    @Override
    public TargetSettings read(TargetBlock block) {
        String url = block.url();
        return pipeline -> new MemoryTarget(
                BY_URL.computeIfAbsent(url, any -> new MemoryTarget.Contents()), TargetContract.Calls.SOUND);
    }
}
