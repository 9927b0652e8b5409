package dev.landfall.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of one section of docs/recipes.md. */
public final class Recipe {

    private static final Pattern FILE = Pattern.compile("(?s)```yaml\\n# (\\S+)\\n(.*?)```");

    private Recipe() {}

    /** Writes them into a project, with each key of {@code replacements} replaced by its value. */
    public static Project write(String heading, Path folder, Map<String, String> replacements) {
        String page = Unchecked.get(() -> Files.readString(Path.of("docs/recipes.md")));
        String section = Stream.of(page.split("\\n## "))
                .filter(text -> text.startsWith(heading))
                .findFirst()
                .orElseThrow();
        for (Map.Entry<String, String> each : replacements.entrySet()) {
            assertThat(section).contains(each.getKey());
            section = section.replace(each.getKey(), each.getValue());
        }
        Project project = new Project(folder);
        FILE.matcher(section)
                .results()
                .forEach(file -> project.write(
                        file.group(1),
                        file.group(2)
                                + (file.group(1).equals("application.yaml")
                                        ? "  pipeline: test\n  target: {url: ./zone}\n"
                                        : "")));
        return project;
    }
}
