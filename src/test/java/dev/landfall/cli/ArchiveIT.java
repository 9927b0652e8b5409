package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Packaged;
import dev.landfall.support.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The archives that users install from. */
@EnabledOnOs(OS.LINUX)
@DisabledIfSystemProperty(named = "native.image.path", matches = ".+")
class ArchiveIT extends OnPostgres {
    private static final String NAME = "landfall-" + System.getProperty("project.version");
    private static final String ARCHIVE =
            Path.of("target", NAME).toAbsolutePath().toString();

    @TempDir
    Path home;

    @AfterEach
    void allowCleaningUp() {
        shell("chmod -R u+w .");
    }

    @Test
    void bothHaveTheSameFilesAndNothingOfTheBuildMachine() throws IOException {
        try (ZipFile zip = new ZipFile(ARCHIVE + ".zip")) {
            assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
                    .containsExactlyInAnyOrderElementsOf(shell("tar -tzf \"$ARCHIVE.tar.gz\" | grep -v '/$'")
                            .ok()
                            .out()
                            .lines()
                            .toList())
                    .map(name -> name.substring(NAME.length() + 1))
                    .contains(
                            "bin/landfall",
                            "bin/landfall.cmd",
                            "LICENSE",
                            "THIRD-PARTY.txt",
                            "examples/taxi/source.sql",
                            "docs/tutorial.md")
                    .noneMatch(name -> name.matches(".*\\.(jsa|parquet|db)"));
        }
    }

    @Test
    @Tag("interop") // As root it needs user namespaces, as containers do.
    void movedReadOnlyAndLinkedItRunsTheDemoAnExampleAndARealConfigWithOnlyAJre() {
        db.table("id int PRIMARY KEY, v text", "1, 'a'", "2, 'b'");
        project.table("");
        shell("""
                "$JAVA_HOME/bin/jlink" --add-modules java.se,jdk.charsets,jdk.management,jdk.net,jdk.unsupported --output jre
                tar -xzf "$ARCHIVE.tar.gz"
                mv landfall-* 'with space'
                JAVA_OPTS=-Xshare:off 'with space/bin/landfall' --version
                mv 'with space' moved
                chmod -R a-w moved
                mkdir path && ln -s ../moved/bin/landfall path/landfall""").ok();

        Result first = asUser("landfall demo").ok();
        assertThat(first.out()).contains("20,002 mirrored, 0 missing, 0 extra, 0 different");
        assertThat(first.err()).contains("This is done once", "\n  landfall status\n");
        assertThat(home.resolve(".cache/landfall")).isDirectoryContaining("glob:**.jsa");

        // With -Xshare:on, the JVM refuses to start unless it can use the class-data archive.
        Result second = asUser(
                        "JAVA_OPTS='-Xshare:on -Xlog:class+load:file=classes' landfall run --config " + project.folder)
                .ok();
        assertThat(second.err()).doesNotContain("This is done once");
        assertThat(home.resolve("classes")).content().contains("dev.landfall.cli.Main source: shared objects file");
        assertMirrorHas("SELECT * FROM t");

        asUser("cp -R --no-preserve=mode moved/examples/taxi . && landfall run --config taxi")
                .ok();
    }

    @Test
    void aMissingOrOldJavaIsNamed() {
        shell("""
                tar -xzf "$ARCHIVE.tar.gz" --exclude '*.jar'
                mkdir -p old/bin && printf '#!/bin/sh\\necho openjdk version \\\\"11.0.2\\\\" >&2' > old/bin/java && chmod +x old/bin/java""").ok();

        for (String java : List.of("missing", "old")) {
            shell("JAVA_HOME=" + java + " landfall-*/bin/landfall --version")
                    .fails(2, "needs Java, version 17 or later");
        }
    }

    /** Root may write anywhere, but not from a user namespace of its own. */
    private Result asUser(String script) {
        return shell(
                "export JAVA_HOME=\"$HOME/jre\" PATH=\"$HOME/path:$PATH\" JAVA_OPTS=-XX:TieredStopAtLevel=1\n" + script,
                System.getProperty("user.name").equals("root") ? List.of("unshare", "--user") : List.of());
    }

    private Result shell(String script) {
        return shell(script, List.of());
    }

    private Result shell(String script, List<String> wrapper) {
        return Packaged.start(
                        Stream.concat(wrapper.stream(), Stream.of("sh", "-ec", script))
                                .toList(),
                        home,
                        Map.of("ARCHIVE", ARCHIVE, "HOME", home.toString(), "XDG_CACHE_HOME", ""))
                .await();
    }
}
