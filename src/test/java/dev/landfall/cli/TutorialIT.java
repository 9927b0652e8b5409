package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Packaged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows docs/tutorial.md. A block that starts with a path in a comment is saved there, an {@code sh} block is run, and
 * each line of a {@code text} block must be in the output before it, where … stands for anything.
 */
@DisabledOnOs(OS.WINDOWS)
class TutorialIT {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\\n(.*?)^```");
    private static final Pattern FILE = Pattern.compile("(?:#|--) (\\S+)\\n");

    @TempDir
    Path folder;

    @Test
    void itsCommandsPrintWhatItShows() throws IOException {
        String output = "";
        for (MatchResult block : BLOCK.matcher(Files.readString(Path.of("docs/tutorial.md")))
                .results()
                .toList()) {
            String text = block.group(2);
            Matcher file = FILE.matcher(text);
            if (block.group(1).equals("sh")) {
                output = run(text);
            } else if (block.group(1).equals("text")) {
                assertShows(output, text);
            } else if (file.lookingAt()) {
                Files.writeString(folder.resolve(file.group(1)), text);
            }
        }
        assertThat(output).as("the last command").contains("repaired");
    }

    private String run(String script) {
        String landfall =
                "landfall() { '%s' \"$@\"; }\n".formatted(String.join("' '", Packaged.command(List.of(), List.of())));
        return Packaged.start(List.of("sh", "-ec", landfall + script), folder, Map.of())
                .await()
                .ok()
                .all();
    }

    private static void assertShows(String output, String shown) {
        for (String line : shown.lines().filter(each -> !each.isBlank()).toList()) {
            String pattern = Pattern.quote(squeeze(line)).replace("…", "\\E.*\\Q");
            assertThat(output.lines().map(TutorialIT::squeeze)).as(line).anyMatch(each -> each.matches(pattern));
        }
    }

    private static String squeeze(String line) {
        return line.strip().replaceAll(" +", " ");
    }
}
