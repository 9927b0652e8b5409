package dev.landfall.pipeline;

import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the tables of a listing from landing where another table does. */
final class ListedTables {
    private ListedTables() {}

    /** {@code others} keep their targets. {@code refusal} is given an entry's id and who else has its target. */
    static List<Spec> withoutClashes(
            List<Spec> listed, List<Spec> others, String sibling, BiFunction<String, String, InvalidEntry> refusal) {
        Map<String, String> taken = new HashMap<>();
        others.stream()
                .filter(Spec::enabled)
                .forEach(other -> targetOf(other).forEach(target -> taken.put(target, "'" + other.id() + "'")));
        Pipeline.tablesAmong(Stream.concat(others.stream(), listed.stream()).toList()).stream()
                .filter(table -> table.enabled()
                        && table.options().safeguards().quarantines()
                        && table.target().canHaveRejects())
                .forEach(table -> taken.putIfAbsent(
                        table.identityOf(table.target().rejects()), "the rejects table of '" + table.id() + "'"));
        listed.stream()
                .filter(Spec::enabled)
                .flatMap(ListedTables::targetOf)
                .collect(groupingBy(target -> target, Collectors.counting()))
                .forEach((target, count) -> taken.computeIfAbsent(target, same -> count > 1 ? sibling : null));

        // One that is switched off gives way to its successor.
        Map<String, Spec> byId = new TreeMap<>();
        for (Spec spec : listed) {
            Optional<String> takenBy = targetOf(spec)
                    .flatMap(target -> Stream.ofNullable(taken.get(target)))
                    .findFirst();
            if (spec.enabled() || takenBy.isEmpty()) {
                byId.merge(
                        spec.id(),
                        takenBy.isEmpty() ? spec : refusal.apply(spec.id(), takenBy.get()),
                        (one, other) -> one instanceof InvalidEntry || !other.enabled() ? one : other);
            }
        }
        return List.copyOf(byId.values());
    }

    private static Stream<String> targetOf(Spec spec) {
        return Stream.ofNullable(spec instanceof TableSpec table ? table.identity() : null);
    }
}
