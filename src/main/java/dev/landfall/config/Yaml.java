package dev.landfall.config;

import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** YAML as nodes, which keep their line and their text exactly as typed: {@code 007} stays {@code 007}. */
public final class Yaml {
    public static final int LARGEST_FILE = 8 * 1024 * 1024;

    private static final Set<String> NULLS = Set.of("", "~", "null");

    private Yaml() {}

    /** Empty if the file is broken, which is reported, or has only comments. */
    public static Optional<Node> read(Path file, Location place, ConfigProblems problems) {
        try (InputStream in = Files.newInputStream(file)) {
            if (Files.size(file) > LARGEST_FILE) {
                problems.add(place, "The file is larger than 8 MiB. Split it.");
                return Optional.empty();
            }
            LoadSettings settings = LoadSettings.builder()
                    .setLabel(place.file())
                    .setCodePointLimit(LARGEST_FILE)
                    // YamlLimits counts what the aliases stand for.
                    .setMaxAliasesForCollections(Integer.MAX_VALUE)
                    // Each refill copies the value being read, which takes minutes for a long one at the default size.
                    .setBufferSize(64 * 1024)
                    .build();
            return YamlLimits.compose(settings, in).filter(node -> !isNull(node));
        } catch (YamlLimits.ExceededException e) {
            problems.add(place.atLine(e.line), e.getMessage());
        } catch (IOException e) {
            problems.add(place, "Cannot read the file: " + Failure.reason(e) + ".");
        } catch (MarkedYamlEngineException e) {
            // Not its full message, which quotes the line, and that may hold a password.
            int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(0);
            problems.add(
                    place.atLine(line),
                    "This is not valid YAML: " + e.getProblem().replaceFirst("\\. \\(Do not use .*", "")
                            + ". Indent with spaces, and put quotes around values with special characters.");
        } catch (YamlEngineException e) {
            problems.add(place, "This is not valid YAML. Save it as UTF-8 text.");
        }
        return Optional.empty();
    }

    static boolean isNull(Node node) {
        return node instanceof ScalarNode scalar && scalar.isPlain() && NULLS.contains(scalar.getValue());
    }

    static String key(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "?";
    }

    public static Optional<Node> child(Node parent, String key) {
        return parent instanceof MappingNode mapping
                ? mapping.getValue().stream()
                        .filter(entry -> key(entry).equals(key))
                        .map(NodeTuple::getValueNode)
                        .findFirst()
                : Optional.empty();
    }

    /** A copy of a mapping with one key set. Nodes are never changed in place, since an alias can share them. */
    public static Node with(Node mapping, String key, Node value) {
        List<NodeTuple> entries = new ArrayList<>(((MappingNode) mapping).getValue());
        entries.removeIf(entry -> key(entry).equals(key));
        entries.add(new NodeTuple(text(key), value));
        return new MappingNode(Tag.MAP, true, entries, FlowStyle.BLOCK, mapping.getStartMark(), mapping.getEndMark());
    }

    /** A copy with each value changed. {@code change} also gets the keys that lead to it, after those of {@code path}. */
    public static Node mapTexts(Node node, List<String> path, BiFunction<List<String>, ScalarNode, String> change) {
        if (node instanceof MappingNode mapping) {
            List<NodeTuple> entries = mapping.getValue().stream()
                    .map(entry -> new NodeTuple(
                            entry.getKeyNode(),
                            mapTexts(
                                    entry.getValueNode(),
                                    Stream.concat(path.stream(), Stream.of(key(entry)))
                                            .toList(),
                                    change)))
                    .toList();
            return new MappingNode(
                    node.getTag(), true, entries, mapping.getFlowStyle(), node.getStartMark(), node.getEndMark());
        } else if (node instanceof SequenceNode list) {
            List<Node> items = list.getValue().stream()
                    .map(item -> mapTexts(item, path, change))
                    .toList();
            return new SequenceNode(
                    node.getTag(), true, items, list.getFlowStyle(), node.getStartMark(), node.getEndMark());
        }
        ScalarNode scalar = (ScalarNode) node;
        String text = change.apply(path, scalar);
        return text.equals(scalar.getValue())
                ? node
                : new ScalarNode(
                        Tag.STR, true, text, ScalarStyle.DOUBLE_QUOTED, node.getStartMark(), node.getEndMark());
    }

    public static Node mapping() {
        return new MappingNode(Tag.MAP, List.of(), FlowStyle.BLOCK);
    }

    public static Node mapping(String key, String value) {
        return with(mapping(), key, text(value));
    }

    public static Node sequence(List<Node> items) {
        return new SequenceNode(Tag.SEQ, items, FlowStyle.BLOCK);
    }

    public static Node text(String value) {
        return new ScalarNode(Tag.STR, value, ScalarStyle.DOUBLE_QUOTED);
    }

    /** A text as it is written in a file. JSON strings are YAML strings. */
    public static String scalar(String text) {
        return text.matches("(?!null$)[A-Za-z_][\\w.]*") ? text : Json.text(text);
    }

    /** What follows a value on its line. */
    public static String comment(String text) {
        return "  # " + text.replaceAll("\\R|\\p{Cc}", " ");
    }
}
