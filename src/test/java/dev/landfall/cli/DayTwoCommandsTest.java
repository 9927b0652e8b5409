package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.support.Landed;
import dev.landfall.support.OnPostgres;
import dev.landfall.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code history}, {@code reread --to} and {@code drop}. */
class DayTwoCommandsTest extends OnPostgres {

    @BeforeEach
    void createTable() {
        db.table("id int PRIMARY KEY, v text, day date").insertRange(1, 5, "#, 'old', '2026-0#-01'");
    }

    @Test
    void historyListsWhatStatusShowsAndOutlivesTheRoute() throws IOException {
        project.table("").land();
        project.land();
        project.land();
        db.execute("DELETE FROM t WHERE id = 1");
        project.land();
        project.table("where: nothing").execute("run").fails(1);

        assertThat(project.table("enabled: false").execute("history", "t").ok().out())
                .contains("first load", "2 idle runs since", "failed", "\"nothing\" does not exist");
        JsonNode status = project.execute("status", "--json").json();
        assertThat(project.execute("history", "--json").json().findValuesAsText("runId"))
                .hasSize(4)
                .containsExactlyInAnyOrderElementsOf(status.findValuesAsText("runId"));
        assertThat(status.at("/0/rows").asInt()).isEqualTo(4);

        Files.delete(project.folder.resolve("sources/t.yaml"));
        assertThat(project.execute("history", "t", "--since", "1h", "--json")
                        .ok()
                        .json())
                .hasSize(4);
        assertThat(project.execute("history", "--since", "2999-01-01", "--json")
                        .ok()
                        .json())
                .isEmpty();
        project.execute("history", "u").fails(2, "No table has the id 'u'");
        project.execute("history", "--since", "yesterday").fails(2, "--since cannot be");
    }

    @Test
    void aCountOfRowsSaysWhenItMayBeOutOfDate() {
        project.table("watermarkColumn: day").land();
        assertThat(project.execute("status", "--json")
                        .json()
                        .at("/0/rowsCountedAt")
                        .isNull())
                .isTrue();
        db.insert("6, 'new', '2026-06-01'");

        project.land();

        JsonNode table = project.execute("status", "--json").json().get(0);
        assertThat(table.get("rows").asInt()).isEqualTo(5);
        assertThat(table.get("rowsCountedAt").isTextual()).isTrue();
    }

    @Test
    void aWindowIsReadAgainAndTheWatermarkStays() {
        project.table("watermarkColumn: day").land();
        db.execute("UPDATE t SET v = 'new'").insert("6, 'new', '2026-06-01'");

        Result window = project.execute("reread", "t", "--from", "2026-02-01", "--to", "2026-03-01", "--json")
                .ok();

        assertThat(window.count("read")).isEqualTo(2);
        assertThat(project.rows()).map(row -> row.split("\\|")[1]).containsExactly("old", "new", "new", "old", "old");
        assertThat(window.json().findValuesAsText("watermark")).containsExactly("2026-05-01");
        project.land();
        assertThat(project.rows()).hasSize(6);
        project.execute("reread", "t", "--from", "2026-03-01", "--to", "2026-02-01")
                .fails(1, "Swap them");
        project.table("watermarkColumn: day, where: id > 0")
                .execute("reread", "t", "--from", "2026-01-01", "--to", "2026-02-01")
                .fails(1, "where");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirroring", "delta"})
    void dropDeletesATableWithItsRejects(String type) {
        project.set("target.type", type)
                .table("onBadRow: quarantine, types: {v: int}")
                .route("u", "table: t, targetTable: u")
                .land();
        project.table("enabled: false, archive: ./kept");

        project.execute("drop", "t").fails(2, "for good", "--yes");
        project.execute("drop", "*", "--yes").fails(2, "No table has the id");
        assertThat(project.execute("drop", "t", "--yes").ok().all())
                .contains("Dropped t. Its rejects are dropped.", "Its archive stays");

        assertThat(new Landed(project.zone()).files())
                .map(Path::getFileName)
                .map(Path::toString)
                .containsExactly("u");
        assertThat(project.execute("drop", "t", "--yes").ok().out()).contains("was not there");
        assertThat(project.execute("history", "t").out()).containsOnlyOnce("dropped");
        project.set("pipeline", "other").execute("drop", "u", "--yes").fails(1, "pipeline");
        assertThat(project.set("pipeline", "test").table("").land("t").pass()).isEqualTo("first load");
    }

    @Test
    void dropNeverTakesATableInsideAnother() throws IOException {
        project.delta()
                .table("targetTable: sales")
                .route("u", "table: t, targetTable: sales.orders")
                .execute("run")
                .fails(2, "name of another table's schema");
        project.route("u", "table: t, targetTable: orders").land();
        Files.move(project.zone().resolve("orders"), project.zone().resolve("sales/orders"));

        project.execute("drop", "t", "--yes").fails(1, "sales/orders lies inside");
    }
}
