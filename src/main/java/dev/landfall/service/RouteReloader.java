package dev.landfall.service;

import dev.landfall.engine.Engine;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Notices changed route files, and swaps their routes in if all of them are sound. */
final class RouteReloader {
    private final Engine engine;
    private final List<Pipeline> superseded = new ArrayList<>();
    private Pipeline config;
    private String applied;
    private String lastSeen;
    private volatile @Nullable String problem;

    RouteReloader(Engine engine, Pipeline config) {
        this.engine = engine;
        this.config = config;
        this.applied = config.fingerprint();
        this.lastSeen = applied;
    }

    /** The new config, if the files have changed and then stayed the same for one poll, as a half-saved one does not. */
    synchronized Optional<Pipeline> poll() {
        String before = lastSeen;
        lastSeen = config.fingerprintNow();
        if (!lastSeen.equals(before) || lastSeen.equals(applied)) {
            return Optional.empty();
        }
        applied = lastSeen;
        try {
            Pipeline changed = config.withRoutesReadAgain().requiringTables();
            engine.load(changed);
            superseded.add(config);
            config = changed;
            problem = null;
            RunLog.LOG.info("The routes were read again.");
            changed.warnings().forEach(RunLog.LOG::warn);
            return Optional.of(changed);
        } catch (Failure e) {
            problem = Secret.redact(e.getMessage());
            RunLog.LOG.error("The changed routes were refused, and the running ones stay.\n" + problem);
            return Optional.empty();
        }
    }

    /** A run that is under way finishes on the route that it began with. */
    synchronized void unloadUnless(Predicate<Pipeline> inUse) {
        List<Pipeline> unused = superseded.stream().filter(inUse.negate()).toList();
        unused.forEach(engine::unload);
        superseded.removeAll(unused);
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }
}
