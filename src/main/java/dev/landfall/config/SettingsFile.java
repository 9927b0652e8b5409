package dev.landfall.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.landfall.util.Names;
import dev.landfall.util.Secret;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.common.MapBackedConfigSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * {@code application.yaml} under Quarkus' rules: expressions, profiles, and overrides from the environment and system
 * properties. Only this one file is read, so a {@code config} folder in the working directory cannot leak in.
 */
public final class SettingsFile {
    public static final String NAME = "application.yaml";

    /** Above files on the class path, and below the environment's 300. */
    private static final int ORDINAL = 275;

    private static final int DEEPEST = 16;

    /** A name is repeated in that of every setting below it. */
    private static final int LONGEST_NAME = 1000;

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.-]+)}");

    private final ConfigDir dir;
    private final Location file;
    private final ConfigProblems problems;
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Map<String, List<String>> lists = new HashMap<>();
    private final Map<String, Location> places = new HashMap<>();
    private final String profile;
    private final SmallRyeConfig config;

    public SettingsFile(ConfigDir dir, ConfigProblems problems) {
        this.file = dir.place(dir.path().resolve(NAME));
        this.dir = dir;
        this.problems = problems;
        Yaml.read(dir.path().resolve(NAME), file, problems).ifPresent(root -> flatten("", root, 0));
        String chosen = dir.profile();
        if (chosen != null
                && values.keySet().stream().noneMatch(key -> profilesOf(key).contains(chosen))) {
            problems.add(file, "There is no \"%%%s\" section for --profile %s.".formatted(chosen, chosen));
        }
        this.profile = chosen != null ? chosen : dir.environment().getOrDefault("QUARKUS_PROFILE", "prod");
        this.config = new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withSources(source())
                .withSources(new EnvConfigSource(verbatim(dir.environment()), 300))
                .withSources(new PropertiesConfigSource(dir.systemProperties(), "system", 400))
                .withProfile(profile)
                .build();
    }

    /** A variable's value is not an expression. Expanded again, the password {@code pa$$word} would lose a sign. */
    private static Map<String, String> verbatim(Map<String, String> variables) {
        return variables.entrySet().stream()
                .collect(
                        toMap(Map.Entry::getKey, variable -> variable.getValue().replace("$", "\\$")));
    }

    /** The file as a source for Quarkus itself, which takes its {@code quarkus} settings from it. */
    public ConfigSource source() {
        return new MapBackedConfigSource(file.file(), values, ORDINAL) {};
    }

    public String profile() {
        return profile;
    }

    private void flatten(String key, Node node, int depth) {
        if (depth > DEEPEST) {
            problems.add(file.at(node), "The settings are nested too deeply.");
        } else if (key.length() > LONGEST_NAME) {
            problems.add(file.at(node), "A setting's name has over 1,000 characters. Shorten it.");
        } else if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                String child = (key.isEmpty() ? "" : key + ".") + Yaml.key(entry);
                Location at = file.at(entry.getKeyNode());
                if (places.put(child, at) != null) {
                    problems.add(at, child + " is given twice. Remove one.");
                }
                flatten(child, entry.getValueNode(), depth + 1);
            }
        } else if (key.isEmpty()) {
            problems.add(file.at(node), "The file must start with landfall: and settings below it.");
        } else if (node instanceof SequenceNode list) {
            List<String> items = list.getValue().stream()
                    .map(item -> item instanceof ScalarNode scalar ? scalar.getValue() : "")
                    .toList();
            lists.put(key, items);
            values.put(key, String.join(",", items));
        } else if (node instanceof ScalarNode scalar && !Yaml.isNull(node)) {
            values.put(key, scalar.getValue());
        }
    }

    private static List<String> profilesOf(String key) {
        return key.startsWith("%") && key.contains(".")
                ? List.of(key.substring(1, key.indexOf('.')).split(",", -1))
                : List.of();
    }

    /** Reports keys that no pattern allows. In a pattern, {@code *} stands for a name of the user's choosing. */
    public void refuseUnknown(List<String> patterns) {
        for (String written : values.keySet()) {
            String key = written.replaceFirst("^%[^.]*\\.", "");
            String[] parts = key.split("\\.", -1);
            List<String> known = patterns.stream()
                    .map(pattern -> pattern.replace("*", parts.length > 2 ? parts[2] : "NAME"))
                    .toList();
            String last = parts[parts.length - 1];
            // Other top-level keys are Quarkus' or the user's own, unless they look like a misspelling of ours.
            boolean ours = parts[0].equals("landfall")
                    || known.contains("landfall." + key)
                    || (parts.length > 2
                            && known.stream().anyMatch(name -> name.endsWith(key.substring(parts[0].length()))))
                    || (last.equals("url")
                            && parts.length == 2
                            && values.getOrDefault(written, "").startsWith("jdbc:"));
            boolean open = known.stream().anyMatch(name -> name.endsWith("+") && key.startsWith(name.replace("+", "")));
            if (ours && !open && !known.contains(key)) {
                problems.add(
                        requireNonNull(places.get(written)),
                        "There is no setting %s. %s".formatted(key, advice(key, last, known, patterns)));
            }
        }
    }

    /** A misspelt last part, else a right one at the wrong depth, else a misspelling further up. */
    private static String advice(String key, String last, List<String> known, List<String> patterns) {
        String parent = key.substring(0, key.length() - last.length());
        List<String> siblings = known.stream()
                .filter(name -> name.startsWith(parent))
                .map(name -> name.substring(parent.length()))
                .toList();
        List<String> namesakes = patterns.stream()
                .filter(name -> name.endsWith("." + last))
                .map(name -> name.replace("*", "NAME"))
                .toList();
        boolean sameDepth =
                namesakes.stream().anyMatch(name -> name.split("\\.", -1).length == key.split("\\.", -1).length);
        if (!namesakes.isEmpty() && (!sameDepth || !siblings.isEmpty())) {
            return "Check the indentation: it belongs at " + String.join(" or ", namesakes) + ".";
        }
        return Names.nearest(last, siblings)
                .map(name -> "Did you mean '" + parent + name + "'?")
                .orElseGet(() -> Names.suggestion(key, known));
    }

    /** The names directly below a key: all that the file has, and those that the environment gives a URL. */
    public Set<String> namesBelow(String key) {
        Set<String> names = new TreeSet<>();
        Pattern below = Pattern.compile(Pattern.quote(key) + "\\.([^.]+)\\..+");
        for (String property : config.getPropertyNames()) {
            Matcher name = below.matcher(property);
            if (name.matches()
                    && (values.containsKey(property) || property.equals(key + "." + name.group(1) + ".url"))) {
                names.add(name.group(1));
            }
        }
        return names;
    }

    public Location place(String key) {
        Location place = places.getOrDefault("%" + profile + "." + key, places.get(key));
        if (place != null) {
            return place;
        }
        return key.contains(".") ? place(key.substring(0, key.lastIndexOf('.'))) : file;
    }

    public void problem(String key, String message) {
        problems.add(place(key), message);
    }

    /** Whether the setting is there, even if it refers to a variable that is not. */
    public boolean has(String key) {
        ConfigValue value = config.getConfigValue(key);
        return value.hasProblems()
                || (value.getValue() != null && !value.getValue().isEmpty());
    }

    /** Reports a variable that is not set, which would otherwise pass as an empty value. */
    public Optional<String> text(String key) {
        ConfigValue value = config.getConfigValue(key);
        if (value.hasProblems()) {
            Matcher variables = VARIABLE.matcher(asWritten(key).orElse(""));
            String unset = variables
                    .results()
                    .map(variable -> variable.group(1))
                    .filter(variable -> lookUp(variable).isEmpty())
                    .findFirst()
                    .orElse("a variable");
            problem(
                    key,
                    "%s needs %s, which is not set. Set it, or give a default as in ${NAME:default}."
                            .formatted(key, unset));
        }
        return Optional.ofNullable(value.getValue()).filter(text -> !text.isEmpty());
    }

    /** As the file has it, with its expressions. */
    public Optional<String> asWritten(String key) {
        return Optional.ofNullable(values.get(inProfile(key)));
    }

    private String inProfile(String key) {
        String own = "%" + profile + "." + key;
        return values.containsKey(own) ? own : key;
    }

    /** The items of a list, or a single value. Quarkus joins a list with commas, which its items may have too. */
    public List<String> texts(String key) {
        List<String> items = lists.get(inProfile(key));
        return text(key)
                .map(text -> items == null
                        ? List.of(text)
                        : text.equals(String.join(",", items)) ? items : List.of(text.split(",", -1)))
                .orElse(List.of());
    }

    public ConfigProblems problems() {
        return problems;
    }

    public Optional<String> required(String key) {
        if (!has(key)) {
            problem(key, key + " is missing.");
        }
        return text(key);
    }

    public <T> Optional<T> value(String key, Function<String, T> parser) {
        return text(key).flatMap(text -> problems.parse(place(key), key, text, parser));
    }

    /** A secret given as {@code key}, or as {@code key-file}. */
    public Optional<Secret> secret(String key) {
        if (has(key) && has(key + "-file")) {
            problem(key, "Give %1$s or %1$s-file, not both.".formatted(key));
        }
        return text(key)
                .map(Secret::of)
                .or(() -> text(key + "-file").map(dir::resolve).map(Secret::inFile));
    }

    public Secret requiredSecret(String key) {
        return secret(key).orElseGet(() -> Secret.of(required(key).orElse("")));
    }

    /** The rest of each key in the file that starts with this one. */
    public List<String> keysBelow(String key) {
        return StreamSupport.stream(config.getPropertyNames().spliterator(), false)
                .filter(name -> name.startsWith(key + ".")
                        && (values.containsKey(name) || values.containsKey("%" + profile + "." + name)))
                .map(name -> name.substring(key.length() + 1))
                .distinct()
                .toList();
    }

    /** A variable or setting by name, for the few route options that may refer to one. */
    public Optional<String> lookUp(String name) {
        return Optional.ofNullable(config.getConfigValue(name).getValue()).filter(text -> !text.isEmpty());
    }
}
