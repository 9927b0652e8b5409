package dev.landfall.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.config.ConfigDir;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.status.StatusFile;
import dev.landfall.support.OnFolder;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows' keys and values reach the operator, and never a public page. */
class HiddenValuesTest extends OnFolder {
    /** It holds the words that stand around values in messages. */
    private static final String VALUE = "SECRET. Accept it with SECRET': SECRET', which SECRET";

    private Path statusFile() throws IOException {
        try (Stream<Path> files = Files.list(project.zone())) {
            return files.filter(file -> file.getFileName().toString().startsWith("_landfall_status_"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** The table as the page and the API have it. */
    private String publicJson() throws IOException {
        Pipeline pipeline = Pipeline.load(new ConfigDir(project.folder, null, Map.of(), Map.of()));
        StatusFile.Content stored = Json.MAPPER.readValue(statusFile().toFile(), StatusFile.Content.class);
        return Json.text(TableView.of(
                new ScheduledTable(pipeline.tables().get(0)),
                stored.tables().get("t"),
                Optional.empty(),
                Optional.empty(),
                List.of()));
    }

    private void assertOnlyTheOperatorSeesTheValue(String onThePage) throws IOException {
        project.execute("run").fails(1, VALUE);
        assertThat(project.execute("status", "--json").out())
                .contains(VALUE)
                .doesNotContain("publicMessage", "(hidden)");
        assertThat(publicJson()).contains(onThePage).doesNotContain("SECRET", "publicMessage");
    }

    @Test
    void inBadFiles() throws IOException {
        drop("a.csv", "id;n\n1;" + VALUE);
        drop("b.csv", "id;n\n2;x");
        route("keys: id, types: {n: int}, onBadFile: skip");
        assertOnlyTheOperatorSeesTheValue(
                "2 files cannot land: a.csv, b.csv. a.csv, line 2, column 'n', value '(hidden)': this is not a number.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            keys: k                    | Two rows have the key (hidden), so one would overwrite the other.
            keys: [k, none]            | A row has a NULL in its key ((hidden)). Choose other keys
            keys: k, types: {n: int}   | Column 'N' at key (hidden): a number
            keys: n, deletedFlag: k    | holds '(hidden)', which is neither true nor false.
            """)
    void inDatabaseRows(String options, String onThePage) throws IOException, SQLException {
        try (Connection db = DriverManager.getConnection("jdbc:h2:mem:hidden");
                Statement sql = db.createStatement()) {
            sql.execute("CREATE TABLE t (k varchar, none int, n decimal(2,1))");
            sql.execute("INSERT INTO t VALUES ('%1$s', NULL, 0.5), ('%1$s', NULL, 1.5)"
                    .formatted(VALUE.replace("'", "''")));
            project.set("connections.db.url", "jdbc:h2:mem:hidden").table(options);
            assertOnlyTheOperatorSeesTheValue(onThePage);
        }
    }

    @Test
    void inARunThatAnOlderReleaseStored() throws IOException {
        drop("a.csv", "id;n\n1;" + VALUE);
        route("keys: id, types: {n: int}").execute("run").fails(1, VALUE);
        ObjectNode stored = (ObjectNode) Json.MAPPER.readTree(statusFile().toFile());
        ((ObjectNode) stored.findParent("publicMessage")).remove("publicMessage");
        Files.write(statusFile(), Json.compact(stored.put("format", 1)));
        assertThat(publicJson())
                .contains("The cause is in landfall status and in the log.")
                .doesNotContain("SECRET");
        project.execute("status").fails(1, VALUE);
    }

    @Test
    void inAFailureThatRepeatsItsCause() {
        Failure inner = new Failure(Message.format("The key %s is 100%% wrong.", Message.value(VALUE)), null);
        Failure outer = new Failure("Nothing was dropped. " + inner.getMessage(), new IllegalStateException(inner));
        assertThat(outer).hasMessageContaining(VALUE);
        assertThat(outer.publicMessage()).isEqualTo("Nothing was dropped. The key (hidden) is 100% wrong.");
    }
}
