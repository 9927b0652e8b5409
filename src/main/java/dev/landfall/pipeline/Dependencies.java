package dev.landfall.pipeline;

import dev.landfall.config.ConfigProblems;
import dev.landfall.util.Names;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which tables and steps each step or curated table follows. */
public final class Dependencies {
    private final Map<String, List<Spec>> inputs = new HashMap<>();
    private final Set<String> linked = new HashSet<>();
    private final List<Spec> all;

    Dependencies(List<Spec> all) {
        this.all = all;
        steps().forEach(step -> {
            List<Predicate<Spec>> names =
                    step.after().stream().map(Dependencies::naming).toList();
            List<Spec> own = all.stream()
                    .filter(other ->
                            !other.id().equals(step.id()) && !other.id().equals(step.route()))
                    .filter(other -> names.stream().anyMatch(name -> name.test(other)))
                    .toList();
            inputs.put(step.id(), own);
            linked.add(step.id());
            own.forEach(input -> linked.add(input.id()));
        });
    }

    /** What an id, a route's id or a glob stands for. A listing is needed for any name that an entry may have. */
    static Predicate<Spec> naming(String glob) {
        Pattern pattern = Names.glob(glob);
        return spec -> {
            if (pattern.matcher(spec.id()).matches() || glob.equals(spec.route())) {
                return true;
            }
            Matcher entry = pattern.matcher(spec.id() + ".");
            return spec instanceof Listing && (entry.matches() || entry.hitEnd());
        };
    }

    public List<Spec> inputsOf(Spec spec) {
        return inputs.getOrDefault(spec.id(), List.of());
    }

    /** Its inputs, theirs and so on, each after its own. */
    public List<Spec> upstreamOf(Spec spec) {
        Map<String, Spec> found = new LinkedHashMap<>();
        addUpstream(spec, found);
        return List.copyOf(found.values());
    }

    private void addUpstream(Spec spec, Map<String, Spec> found) {
        for (Spec input : inputsOf(spec)) {
            if (!found.containsKey(input.id())) {
                addUpstream(input, found);
                found.put(input.id(), input);
            }
        }
    }

    /** Each after those of the others that it follows. */
    public List<StepSpec> followersOf(Spec spec) {
        return steps().filter(step ->
                        inputsOf(step).stream().anyMatch(input -> input.id().equals(spec.id())))
                .sorted(Comparator.comparingInt(this::level))
                .toList();
    }

    /** Whether it is a step, or one's input. */
    boolean isLinked(Spec spec) {
        return linked.contains(spec.id());
    }

    /** For a name that nothing has, once the listings have been read. */
    public Optional<String> missingEntry(StepSpec step) {
        return step.after().stream()
                .filter(name -> namesOnlyEntries(name, inputsOf(step)))
                .findFirst()
                .map(this::unknown);
    }

    /** Whether the glob stands for none of these, but perhaps for an entry of a listing among them. */
    static boolean namesOnlyEntries(String glob, List<Spec> specs) {
        return specs.stream()
                .filter(naming(glob))
                .allMatch(spec ->
                        spec instanceof Listing && spec.enabled() && !spec.id().equals(glob));
    }

    private String unknown(String name) {
        return "after names '%s', which is no table or step. %s"
                .formatted(
                        name, Names.suggestion(name, all.stream().map(Spec::id).toList()));
    }

    /** Zero for a table from a source, and for a step one more than its highest input's. */
    public int level(Spec spec) {
        return level(spec, new HashMap<>());
    }

    private int level(Spec spec, Map<String, Integer> known) {
        if (spec.asStep().isPresent() && !known.containsKey(spec.id())) {
            known.put(
                    spec.id(),
                    1
                            + inputsOf(spec).stream()
                                    .mapToInt(input -> level(input, known))
                                    .max()
                                    .orElse(0));
        }
        return known.getOrDefault(spec.id(), 0);
    }

    /** The ids of the steps by which it waits for itself, with its own at both ends. */
    Optional<String> cycleOf(Spec step) {
        return pathTo(step.id(), step, new HashSet<>());
    }

    private Optional<String> pathTo(String goal, Spec from, Set<String> seen) {
        for (Spec input : inputsOf(from)) {
            Optional<String> rest = input.id().equals(goal)
                    ? Optional.of(goal)
                    : seen.add(input.id()) ? pathTo(goal, input, seen) : Optional.empty();
            if (rest.isPresent()) {
                return Optional.of(from.id() + ", " + rest.get());
            }
        }
        return Optional.empty();
    }

    void check(ConfigProblems problems) {
        steps().forEach(step -> step.after().stream()
                .filter(name -> inputsOf(step).stream().noneMatch(naming(name)))
                .forEach(name -> problems.add(
                        step.place(), name.equals(step.id()) ? "A step cannot come after itself." : unknown(name))));
        steps().filter(step -> cycleOf(step).isPresent())
                .findFirst()
                .ifPresent(step -> problems.add(
                        step.place(),
                        "These steps wait for each other: %s. Take one out of an after."
                                .formatted(cycleOf(step).orElseThrow())));
    }

    private Stream<StepSpec> steps() {
        return all.stream().flatMap(spec -> spec.asStep().stream());
    }
}
