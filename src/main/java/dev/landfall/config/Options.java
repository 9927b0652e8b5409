package dev.landfall.config;

import dev.landfall.util.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Typed access to one YAML mapping. A getter reports a bad value and goes on as if it were absent. */
public final class Options {
    /** An option's value for the routes that give none. */
    public record Default(Node value, Location place) {}

    private final Map<String, NodeTuple> entries;

    /** Where those of the entries are written that come from defaults. */
    private final Map<String, Location> inherited = new HashMap<>();

    private final Location place;
    private final ConfigProblems problems;

    private Options(Map<String, NodeTuple> entries, Location place, ConfigProblems problems) {
        this.entries = entries;
        this.place = place;
        this.problems = problems;
    }

    /** Reports keys that are repeated or not among {@code known}. {@code what} names the mapping in messages. */
    public static Options of(
            @Nullable Node node, String what, Collection<String> known, Location outer, ConfigProblems problems) {
        return of(node, what, known, key -> false, outer, problems);
    }

    /** For a mapping above {@code parameters}, where a key that {@code isParameter} is not indented far enough. */
    public static Options of(
            @Nullable Node node,
            String what,
            Collection<String> known,
            Predicate<String> isParameter,
            Location outer,
            ConfigProblems problems) {
        Location place = node == null ? outer : outer.at(node);
        Map<String, NodeTuple> entries = new LinkedHashMap<>();
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                String key = Yaml.key(entry);
                Location at = place.at(entry.getKeyNode());
                if (!known.contains(key)) {
                    problems.add(at, "%s has no option '%s'. %s".formatted(what, key, advice(key, known, isParameter)));
                } else if (entries.put(key, entry) != null) {
                    problems.add(at, key + " is given twice. Remove one.");
                }
            }
        } else if (node != null && !Yaml.isNull(node)) {
            problems.add(place, what + " takes lines of the form name: value.");
        }
        return new Options(entries, place, problems);
    }

    private static String advice(String key, Collection<String> known, Predicate<String> isParameter) {
        if (List.of("uri", "parameters", "steps").contains(key)) {
            return "Indent it one level below from.";
        }
        return isParameter.test(key) ? "Indent it below parameters." : Names.suggestion(key, known);
    }

    /** The entries of a list such as {@code tables}: each a bare name, or options of its own on top of these. */
    public List<Options> entries(String many, String one, List<String> known) {
        if (node(many).orElse(null) instanceof ScalarNode only
                && only.getValue().contains(",")) {
            problem(many, "Write several %s in brackets: [%s].".formatted(many, only.getValue()));
            return List.of();
        }
        List<String> ofAnEntry =
                known.stream().filter(name -> !name.equals(many)).toList();
        List<Options> all = new ArrayList<>();
        for (Node item : items(many)) {
            Node mapping = item instanceof ScalarNode name ? Yaml.mapping(one, name.getValue()) : item;
            Options own = of(mapping, "An entry of " + many, ofAnEntry, place.at(item), problems);
            own.require(one, "An entry of %s needs %s.".formatted(many, one));
            all.add(own.over(this));
        }
        return all;
    }

    private Options over(Options defaults) {
        Map<String, NodeTuple> merged = new LinkedHashMap<>(defaults.entries);
        merged.putAll(entries);
        Options both = new Options(merged, place, problems);
        both.inherited.putAll(defaults.inherited);
        both.inherited.keySet().removeAll(entries.keySet());
        return both;
    }

    /** Gives the option a value, unless it has one. */
    public void inherit(String name, Default value) {
        if (entries.putIfAbsent(name, new NodeTuple(Yaml.text(name), value.value)) == null) {
            inherited.put(name, value.place);
        }
    }

    /** Passes over the defaults for these options, which would not fit the route's own. */
    public void ignoreDefaults(String... names) {
        for (String name : names) {
            if (inherited.remove(name) != null) {
                entries.remove(name);
            }
        }
    }

    /** Whether the route itself gives the option. */
    public boolean hasOwn(String name) {
        return has(name) && !inherited.containsKey(name);
    }

    public Location place() {
        return place;
    }

    public Location place(String name) {
        NodeTuple entry = entries.get(name);
        return entry == null ? place : inherited.getOrDefault(name, place.at(entry.getKeyNode()));
    }

    public ConfigProblems problems() {
        return problems;
    }

    public void problem(String name, String message) {
        problems.add(place(name), message);
    }

    /** For an option that does not go with the others. Only a route that gives it itself is at fault. */
    public void unfit(String name, String message) {
        ignoreDefaults(name);
        if (has(name)) {
            problem(name, message);
        }
    }

    public void require(String name, String ifMissing) {
        if (!has(name)) {
            problem(name, ifMissing);
        }
    }

    public boolean has(String name) {
        return entries.containsKey(name);
    }

    public Optional<Node> node(String name) {
        return Optional.ofNullable(entries.get(name)).map(NodeTuple::getValueNode);
    }

    public Optional<String> text(String name) {
        return node(name).flatMap(node -> scalar(name, node));
    }

    public <T> Optional<T> value(String name, Function<String, T> parser) {
        return text(name).flatMap(text -> parse(name, text, parser));
    }

    public <T> Optional<T> parse(String name, String text, Function<String, T> parser) {
        return problems.parse(place(name), name, text, parser);
    }

    public boolean flag(String name, boolean byDefault) {
        return value(name, Parsers::flag).orElse(byDefault);
    }

    /** The items of a list. A single value counts as a list of one. */
    public List<Node> items(String name) {
        Optional<Node> node = node(name);
        List<Node> items = node.orElse(null) instanceof SequenceNode list
                ? list.getValue()
                : node.stream().toList();
        if (node.isPresent() && items.isEmpty()) {
            problem(name, name + " is an empty list. Fill it or remove it.");
        }
        return items;
    }

    public List<String> texts(String name) {
        List<String> texts = items(name).stream()
                .flatMap(item -> scalar(name, item).stream())
                .toList();
        if (Set.copyOf(texts).size() < texts.size()) {
            problem(name, name + " lists a name twice. Remove one.");
        }
        return texts;
    }

    /** Like {@link #texts}, but white space and the word null are values too. */
    public List<String> verbatim(String name) {
        return items(name).stream()
                .flatMap(item ->
                        item instanceof ScalarNode scalar ? Stream.of(scalar.getValue()) : scalar(name, item).stream())
                .toList();
    }

    /** A mapping from column names to values. */
    public <T> Map<String, T> byColumn(String name, Function<String, T> parser) {
        Map<String, T> values = new LinkedHashMap<>();
        if (node(name).orElse(null) instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                String column = Yaml.key(entry);
                Location at = place(name).at(entry.getKeyNode());
                if (values.containsKey(column)) {
                    problems.add(at, "%s names '%s' twice. Remove one.".formatted(name, column));
                }
                // In braces, YAML ends an unquoted decimal(18,4) at its comma.
                if (column.matches("\\d+\\).*") && Yaml.isNull(entry.getValueNode())) {
                    problems.add(at, "Put a decimal type in quotes, as in \"decimal(18,4)\".");
                    continue;
                }
                scalar(name + " of '" + column + "'", entry.getValueNode())
                        .flatMap(text -> problems.parse(at, name + " of '" + column + "'", text, parser))
                        .ifPresent(value -> values.put(column, value));
            }
        } else if (has(name)) {
            problem(name, name + " takes pairs such as {column: value}.");
        }
        return values;
    }

    Optional<String> scalar(String name, Node node) {
        if (node instanceof ScalarNode scalar
                && !Yaml.isNull(node)
                && !scalar.getValue().isBlank()) {
            return Optional.of(scalar.getValue());
        }
        String fault = node instanceof ScalarNode ? " has no value." : " takes one value, not a list or mapping.";
        problems.add(place.at(node), name + fault);
        return Optional.empty();
    }
}
