package dev.landfall.pipeline;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import dev.landfall.support.Recipe;
import dev.landfall.support.Result;
import dev.landfall.support.ScriptedService;
import dev.landfall.support.ScriptedService.Reply;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import dev.landfall.support.Unchecked;
import dev.landfall.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the YAML of docs/recipes.md. The recipes for REST, SFTP, S3 and another database are run beside their servers. */
class RecipesTest {

    @TempDir
    Path folder;

    private Project with(TestDatabase db, String heading, String url) {
        Project project =
                Recipe.write(heading, folder, Map.of(url, db.url(), "username: reader", "username: " + db.user()));
        project.environment.put("ERP_PASSWORD", requireNonNullElse(db.password(), "unused"));
        return project;
    }

    @Test
    void nestedJson() throws IOException {
        Project project = Recipe.write("A nested JSON export", folder, Map.of()).write("exports/a.jsonl", """
                {"id": 1, "customer": {"name": "Ada"}, "placed": 1767225600, "lines": [{"sku": "A", "qty": 2}]}""");
        Files.setLastModifiedTime(folder.resolve("exports/a.jsonl"), FileTime.from(Instant.EPOCH));

        project.land();

        assertThat(project.landed("orders").rows()).containsExactly("1|Ada|2026-01-01 00:00:00");
        assertThat(project.landed("order_lines").rows()).containsExactly("1|A|2|0");
    }

    @Test
    void graphQl() {
        try (ScriptedService api = new ScriptedService()) {
            api.script = asked -> {
                boolean first = Unchecked.get(() -> Json.MAPPER.readTree(asked.body()))
                        .at("/variables/after")
                        .asText()
                        .isEmpty();
                return Reply.json(
                        "{`data`: {`tickets`: {`nodes`: [{`id`: %d, `title`: `Å`}], `pageInfo`: {`endCursor`: `Yw==`, `hasNextPage`: %b}}}}"
                                .formatted(first ? 1 : 2, first));
            };
            Project project = Recipe.write(
                    "A GraphQL API",
                    folder,
                    Map.of(
                            "https://api.example.com",
                            api.origin(),
                            "{{env:HELPDESK_TOKEN}}",
                            "{{env:HELPDESK_TOKEN:abc}}"));

            project.land();

            assertThat(project.landed("tickets").rows()).containsExactly("1|Å", "2|Å");
            assertThat(api.requests)
                    .hasSize(2)
                    .allMatch(asked -> asked.header().apply("Authorization").equals("Bearer abc"));
            api.script = asked -> Reply.json(
                    "{`errors`: [{`message`: `No`}], `data`: {`tickets`: {`nodes`: [], `pageInfo`: {`hasNextPage`: false}}}}");
            project.execute("run").fails(1, "The answer has errors");
        }
    }

    private final TimeZone zone = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(zone);
    }

    @Test
    void storedProcedure() {
        try (TestDatabase db = Server.MARIADB.newDatabase()) {
            db.table(
                    "sku varchar(9), price decimal(9,2), changed datetime",
                    "'A', 1.5, '2025-01-01'",
                    "'B', 2, '2025-06-01'");
            db.execute(
                    "CREATE PROCEDURE changed_prices(since datetime) SELECT * FROM t WHERE since IS NULL OR changed >= since");
            Project project = with(db, "A stored procedure", "jdbc:mariadb://db.example.com/erp");
            TimeZone.setDefault(TimeZone.getTimeZone("Europe/Oslo"));
            project.execute("run").fails(1, "Run with TZ=UTC");
            TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
            assertThat(project.land().count("sent")).isEqualTo(2);
            db.insert("'C', 3, '2025-07-01'");

            Result second = project.land();

            assertThat(List.of(second.count("read"), second.count("sent"))).containsExactly(2L, 1L);
        }
    }

    @Test
    void rowSteps() {
        try (TestDatabase db = Server.POSTGRESQL.newDatabase()) {
            db.execute(
                    "CREATE TABLE invoices (id int PRIMARY KEY, status text, net numeric(9,2))",
                    "INSERT INTO invoices VALUES (1, 'sent', 8), (2, 'draft', 1)");
            Project project = with(db, "Leave rows out", "jdbc:postgresql://db.example.com/erp");

            project.land();

            assertThat(project.landed("invoices").rows()).containsExactly("1|sent|8.00|10.0000|Invoice 1");
        }
    }
}
