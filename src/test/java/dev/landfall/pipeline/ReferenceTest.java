package dev.landfall.pipeline;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.config.RouteOption;
import dev.landfall.support.Project;
import dev.landfall.support.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual to the product. */
class ReferenceTest {
    private static final Map<String, String> PAGES = Map.ofEntries(
            entry("jdbc-table", "routes"),
            entry("odata-entity", "odata"),
            entry("file-drop", "files"),
            entry("control-table", "control-tables"),
            entry("sql-step", "steps"),
            entry("fabric-job", "steps"),
            entry("curated-table", "curated"),
            entry("job-control-table", "control-tables"),
            entry("compass-table", "compass"),
            entry("salesforce-object", "salesforce"),
            entry("rest-endpoint", "rest"),
            entry("camel-source", "own-routes"));

    private static String page(String name) {
        return Unchecked.get(() -> Files.readString(Path.of("docs", name + ".md")));
    }

    private static List<Path> manual() throws IOException {
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md")),
                            pages.filter(page -> page.toString().endsWith(".md")))
                    .toList();
        }
    }

    private static List<String> missing(Collection<String> names, String text) {
        return names.stream()
                .filter(name -> !Pattern.compile("`([\\w.]+\\.)?" + Pattern.quote(name) + "[`:. ]")
                        .matcher(text)
                        .find())
                .toList();
    }

    @Test
    void everyOptionIsOnItsKindsPage() {
        for (RouteKind kind : RouteSchema.KINDS) {
            List<RouteOption> own = kind.options().stream()
                    .filter(option -> !SharedOptions.OPTIONS.contains(option))
                    .toList();
            assertThat(missing(RouteOption.names(own), page(PAGES.get(kind.name()))))
                    .as(kind.name())
                    .isEmpty();
        }
        assertThat(missing(RouteOption.names(SharedOptions.OPTIONS), page("routes")))
                .isEmpty();
        RouteStepOptions.OPTIONS
                .values()
                .forEach(options -> assertThat(missing(RouteOption.names(options), page("routes") + page("row-steps")))
                        .isEmpty());
    }

    @Test
    void everySettingIsInTheReference() {
        List<String> names = SettingsReader.keys(RouteSchema.SOURCES).stream()
                .map(key -> key.replace(".+", "").replaceFirst(".*\\.", ""))
                .toList();
        assertThat(missing(
                        names,
                        Stream.of("settings", "files", "odata", "compass", "salesforce", "rest")
                                .map(ReferenceTest::page)
                                .collect(joining())))
                .isEmpty();
    }

    @Test
    void everyCommandAndFlagIsInTheReference(@TempDir Path folder) {
        Project project = new Project(folder);
        List<String> commands = Pattern.compile("(?m)^  (\\w+)  ")
                .matcher(project.execute("--help").out())
                .results()
                .map(found -> found.group(1))
                .toList();
        Stream<String> flags = commands.stream()
                .flatMap(command -> Pattern.compile("--[a-z-]+")
                        .matcher(project.execute(command, "--help").out())
                        .results())
                .map(MatchResult::group);
        assertThat(commands).contains("run");
        assertThat(Stream.concat(commands.stream(), flags).distinct()).allMatch(page("commands")::contains);
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        for (Path page : manual()) {
            for (MatchResult link : Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)")
                    .matcher(Files.readString(page))
                    .results()
                    .toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as(page + link.group()).exists();
                if (!link.group(2).isEmpty()) {
                    assertThat(Files.readAllLines(target).stream()
                                    .filter(line -> line.startsWith("#"))
                                    .map(heading -> heading.replaceAll("^#+ |[^\\w -]", "")
                                            .replace(' ', '-')
                                            .toLowerCase(Locale.ROOT)))
                            .as(page + link.group())
                            .contains(link.group(2));
                }
            }
        }
    }

    @Test
    void theSchemaIsCurrent() throws IOException {
        Path file = Path.of("docs/routes.schema.json");
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(file, RouteSchema.text());
        }
        assertThat(file).as("Run this test with -Dregenerate").hasContent(RouteSchema.text());
    }
}
