package dev.landfall.target;

import dev.landfall.config.ConfigException;
import dev.landfall.fabric.Fabric;
import dev.landfall.util.Names;
import dev.landfall.util.Secret;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A pipeline's targets, by name. Thread-safe. */
public final class Targets implements AutoCloseable {
    /** The name of {@code landfall.target}, which also has the pipeline's own files. */
    public static final String MAIN = "default";

    private final Map<String, Target> byName = new LinkedHashMap<>();

    public Targets(Map<String, TargetSettings> settings, String pipeline) {
        settings.forEach((name, each) -> byName.put(name, each.open(pipeline)));
    }

    public Target main() {
        return named(MAIN);
    }

    public Target named(String name) {
        Target target = byName.get(name);
        if (target == null) {
            throw new ConfigException(
                    "There is no target '%s'. %s".formatted(name, Names.suggestion(name, byName.keySet())));
        }
        return target;
    }

    /** The main one first. */
    public Map<String, Target> all() {
        return Collections.unmodifiableMap(byName);
    }

    public List<String> warnings() {
        return byName.values().stream()
                .flatMap(target -> target.warning().stream())
                .map(Secret::redact)
                .toList();
    }

    /** The Fabric items that report on their tables, by the name of their target. */
    public Map<String, Fabric> mirrors() {
        Map<String, Fabric> mirrors = new LinkedHashMap<>();
        byName.forEach((name, target) ->
                target.fabric().filter(Fabric::mirrors).ifPresent(fabric -> mirrors.put(name, fabric)));
        return mirrors;
    }

    /** The identity that runs jobs: that of the first target in Fabric. */
    public Optional<Fabric> anyFabric() {
        return byName.values().stream()
                .flatMap(target -> target.fabric().stream())
                .findFirst();
    }

    @Override
    public void close() {
        byName.values().forEach(Target::close);
    }
}
