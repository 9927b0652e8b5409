package dev.landfall.cli;

import dev.landfall.config.ConfigException;
import dev.landfall.pipeline.Listing;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a command is to work on, which may be known only once listings have been read.
 *
 * @param exactly whether the one glob is an id, for commands that must never hit more by accident
 * @param validation may refuse each of them
 */
record TableChoice(List<String> globs, boolean exactly, boolean withSteps, Consumer<Spec> validation) {
    static TableChoice everything(List<String> globs) {
        return new TableChoice(globs, false, true, spec -> {});
    }

    static TableChoice tables(List<String> globs) {
        return new TableChoice(globs, false, false, spec -> {});
    }

    /**
     * Nothing to do is an error, since a green run suggests that work was done. Unless {@code whole}, a listing has failed, which says so already.
     */
    List<Spec> of(Pipeline config, boolean whole) {
        List<Spec> named = config.select(globs).stream()
                .filter(spec -> !exactly || globs.contains(spec.id()))
                .filter(spec -> !(spec instanceof Listing && (spec.enabled() || exactly)))
                .toList();
        List<Spec> fitting = named.stream()
                .filter(spec -> withSteps || spec.kind() != Spec.Kind.STEP)
                .toList();
        List<Spec> enabled = fitting.stream().filter(Spec::enabled).toList();
        if (enabled.isEmpty() && whole) {
            throw whyNone(config, named, fitting);
        }
        enabled.forEach(validation);
        return enabled;
    }

    private ConfigException whyNone(Pipeline config, List<Spec> named, List<Spec> fitting) {
        if (named.isEmpty()) {
            return exactly
                    ? config.unknownId(globs.get(0))
                    : new ConfigException("There are no routes in %s. Get some with: landfall discover CONNECTION"
                            .formatted(config.dir().path().resolve("sources")));
        } else if (fitting.isEmpty()) {
            return new ConfigException("This command is for tables, and '%s' is a step."
                    .formatted(named.get(0).id()));
        }
        return new ConfigException(
                exactly
                        ? "%s: '%s' has enabled: false. Enable it first."
                                .formatted(named.get(0).place(), named.get(0).id())
                        : "Every table chosen has enabled: false. Enable one, or name another.");
    }
}
