package dev.landfall.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnFolder;
import dev.landfall.support.Project;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadLinesTest extends OnFolder {

    private static final String QUARANTINE = "onBadRow: quarantine, types: {n: int}, ";

    private List<String> rejects(String columns) {
        return project.landed("t_rejects").select("SELECT " + columns + " FROM landed");
    }

    @Test
    void oneFailureNamesAllBadLinesOfAFile() {
        drop("a.csv", "id,n\n1,1\n2,x\n3,y\n,4\n");

        route("keys: id, types: {n: int}")
                .execute("run")
                .fails(
                        1,
                        "3 rows cannot land. a.csv, line 3, column 'n', value 'x'",
                        "Likewise line 4.",
                        "line 5, column 'id'");

        drop("a.csv", "id,n\n1,1\n2\n3,3\n4\n");
        project.execute("run").fails(1, "2 rows cannot land. a.csv, line 3", "Likewise line 5.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¤', textBlock = """
            a.csv   § id,n;1,1;2,x;3;4,4,4;5,5                              § a.csv, line 3|n;a.csv, line 4|NULL;a.csv, line 5|NULL
            a.jsonl § {`id`:1,`n`:1};{`id`:2,`n`:`x`};{`id`:3,`typo;42;{`id`:5,`n`:5} § a.jsonl, line 2|n;a.jsonl, line 3|NULL;a.jsonl, line 4|NULL
            """)
    void theGoodLinesLand(String name, String lines, String rejected) {
        drop(name, lines.replace(";", "\r\n"));

        assertThat(route(QUARANTINE + "keys: id").land().count("rejected")).isEqualTo(3);

        assertThat(rows()).containsExactly("1|1", "5|5");
        assertThat(rejects("_location, _column")).containsExactly(rejected.split(";"));
        assertThat(rejects("_record").get(1)).contains("_line", "3");
        assertThat(project.land().count("read")).isZero();
        project.execute("compare").ok();
    }

    @ParameterizedTest
    @ValueSource(strings = {"writeMode: append", "keys: id", "writeMode: append, watermarkColumn: id"})
    void aLineThatIsMendedInPlaceLandsOnce(String mode) {
        drop("a.csv", "id,n\n1,1\n2,x\n3\n4,4\n");
        route(QUARANTINE + mode).land();
        drop("a.csv", "id,n\n1,1\n2,2\n3\n4,4\n5,5\n");
        project.execute("compare").ok();

        project.land();
        assertThat(rows()).containsExactlyInAnyOrder("1|1", "2|2", "4|4", "5|5");
        drop("a.csv", "id,n\n1,1\n2,2\n3,3\n4,4\n5,5\n");
        project.land();

        assertThat(rows()).containsExactlyInAnyOrder("1|1", "2|2", "3|3", "4|4", "5|5");
        assertThat(rejects("_location")).hasSize(2);
        project.execute("compare").ok();
    }

    @Test
    void mendingALineTakesBackNoRowOfALaterFile() {
        drop("a.csv", "id,n\n1,10\n2,x\n3,x\n");
        drop("b.csv", "id,n\n1,11\n3,33\n");
        route(QUARANTINE + "keys: id").land();
        drop("a.csv", "id,n\n1,10\n2,20\n3,30\n");

        assertThat(project.land().count("sent")).isOne();

        assertThat(rows()).containsExactlyInAnyOrder("1|11", "2|20", "3|33");
        project.execute("compare").ok();
    }

    @Test
    void compareSaysWhenAnOptionHasMendedALine() {
        drop("a.csv", "id,n\n1,1\n2,N/A\n");
        route(QUARANTINE + "writeMode: append").land();

        assertThat(route(QUARANTINE + "writeMode: append, nullValues: N/A")
                        .execute("compare")
                        .ok()
                        .out())
                .contains("1 rejected row can now land");

        drop("a.csv", "id,n\n1,1\n2,N/A\n");
        project.land();
        assertThat(rows()).containsExactly("1|1", "2|NULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¤', textBlock = """
            {`id`:2,`n`:2,`e`:[;{`id`:1,`n`:9};]}   § 1 2 3 § 0
            {`id`:2,`n`:2,`e`:[;{`id`:1,`n`:9}      § 1 3   § 1
            {`id`:2,`n`:2                           § 1 3   § 1
            [1,2];{`id`:2,`n`:2,`n`:2}              § 1 3   § 2
            """)
    void noPartOfARecordLandsAsOneOfItsOwn(String middle, String ids, int rejected) {
        drop("a.jsonl", ("{`id`:1,`n`:1};" + middle + ";{`id`:3,`n`:3};{`id`:4,`n`:`x`}").replace(";", "\n"));

        assertThat(route(QUARANTINE + "keys: id").land().count("rejected")).isEqualTo(rejected + 1);

        assertThat(project.landed().select("SELECT n FROM landed")).containsExactly(ids.split(" "));
        assertThat(rejects("_location")).endsWith("a.jsonl, line " + (middle.split(";").length + 3));
    }

    @Test
    void aFileThatLacksAColumnIsBadOrNoted() {
        drop("a.csv", "id,n\n1,1\n");
        route("keys: id, onSchemaChange: fail").land();
        drop("b.csv", "id\n1\n");

        project.execute("run").fails(1, "b.csv: It lacks the table's n");

        assertThat(rows()).containsExactly("1|1");
        assertThat(route("keys: id").land().out()).contains("In b.csv, there is no column n");
    }

    @Test
    void aRejectedElementIsNotTakenForALostOne() {
        drop("a.jsonl", "{`id`: 1, `e`: [{`n`: 1}, {`n`: 2}, {`n`: 3}]}");
        route("onBadRow: quarantine, types: {e_n: int}, keys: id, explode: e").land();
        drop("b.jsonl", "{`id`: 1, `e`: [{`n`: 7}, {`n`: `x`}]}");

        project.land();

        assertThat(rows()).containsExactly("1|7|0", "1|2|1");
    }

    @Test
    void aBrokenLineIsNotQuotedWhereColumnsAreHidden() {
        drop("a.csv", "id,note,n\n1,secret,1\n2,secret\n3,secret,x\n");

        route(QUARANTINE + "keys: id", Project.step("drop-columns", "columns: note"))
                .land();

        assertThat(rejects("_record")).containsExactly("NULL", "{\"id\":\"3\",\"n\":\"x\"}");
    }

    @Test
    void aFirstFileWithNoGoodLineIsABadFile() {
        drop("a.csv", "id,n\n1\n2\n");

        route(QUARANTINE + "keys: id, headerRow: 1, delimiter: ','")
                .execute("run")
                .fails(1, "a.csv, line 2");
    }

    @Test
    void anotherBrokenLineInTheSamePlaceIsAnotherReject() {
        drop("a.csv", "id,n,mail\n1,1,a\n2,2,b,extra\n");
        project.routeOfKind(
                        "file-drop",
                        "t",
                        "settle: 0, " + QUARANTINE + "keys: id",
                        Project.step("drop-columns", "columns: mail"))
                .land();

        drop("a.csv", "id,n,mail\n1,1,a\n3,3,c,extra\n");
        project.land();

        assertThat(rejects("_record")).containsExactly("NULL", "NULL");
    }

    @Test
    void aFileOfRejectsDoesNotMakeTheTableFresh() {
        drop("a.csv", "id,n\n1,1\n");
        route(QUARANTINE + "keys: id, settle: 0, freshness: 1h").execute("run").fails(1, "'freshness' failed");

        stamp = Instant.now().minusSeconds(60);
        drop("b.csv", "id,n\n2,x\n");

        project.execute("run").fails(1, "'freshness' failed", "1 rejected");
    }
}
