package dev.landfall.config;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Collects what is wrong with a config, so that the user can fix it all in one go. */
public final class ConfigProblems {
    private record Problem(Location place, String message) {}

    private final Set<Problem> found = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** For what is allowed, but is probably a mistake. */
    public void warn(Location place, String message) {
        warnings.add(place + ": " + message);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    public void add(Location place, String message) {
        found.add(new Problem(place, message));
    }

    /** Applies a parser that throws {@link IllegalArgumentException} with the reason, and reports that. */
    public <T> Optional<T> parse(Location place, String name, String text, Function<String, T> parser) {
        try {
            return Optional.of(parser.apply(text));
        } catch (IllegalArgumentException e) {
            add(place, "%s cannot be '%s': %s.".formatted(name, text, e.getMessage()));
            return Optional.empty();
        }
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new ConfigException(found.stream()
                    .sorted(Comparator.comparing((Problem problem) -> problem.place.file())
                            .thenComparingInt(problem -> problem.place.line()))
                    .map(problem -> problem.place + ": " + problem.message)
                    .collect(joining("\n")));
        }
    }
}
