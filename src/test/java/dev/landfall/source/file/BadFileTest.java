package dev.landfall.source.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnFolder;
import dev.landfall.support.Webhook;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadFileTest extends OnFolder {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            b.csv|id;n;d/1;2;;4|line 2, column 4, value '4': The row has 4 values, but the header has 3
            b.csv|id,n,d/5,1,/6,1|line 3, column 3, value '6 ¦ 1': The row has 2 values
            b.csv|id,n,d/5,1,/6,1.5,|line 3, column 'n', value '1.5': a number with a fraction does not fit long
            b.csv|id,n,d/5,n.a.,|value 'n.a.': this is not a number. Mend the file, or list the value in nullValues
            b.csv|id,n,d/5,1,/ ,1,|line 3, column 'id': The key has no value
            b.csv|id,n,d/5,1,/5,2,|value 'id=5': Two of its rows have this key and differ
            b.csv|id,n,d/5,1,03-04-2026|value '03-04-2026': the file does not show one order of day and month
            b.csv|id,n,d/5,1,13-04-2026/6,1,04-13-2026/7,1,03-04-2026|line 4, column 'd'
            b.csv|id,n,d/5,1,03.04.26|a year of two digits
            b.csv|id;n;d/5;1.234;|Settle it with decimalSeparator
            b.csv|id,n,d/5,1,/6,1,`2026-01-01|line 3, column 3: A quote is not closed
            b.csv|id,n,N/5,1,1|line 1, value 'N': The header has this name twice
            b.csv|x,y/a,b|none of the table's columns
            b.csv|5,1,2026-01-01/6,1,2026-01-01|line 1: This line looks like data
            b.json|[{`id`:5},/{`id`:6|line 2, column 8: The JSON is cut off
            b.json|[{`id`:5}|The JSON is cut off
            b.json|[{`id`:5},7]|value '7': A record must be a JSON object
            b.jsonl|{`id`:5,`ID`:6}|column 'ID': The record has this name twice
            b.jsonl|{`id`:5}/{id:6}|line 2, column 3: This is not valid JSON
            b.jsonl|{`id`:5}/{`id`:6/{`id`:7}|line 2: The record that starts here is cut off
            b.jsonl|{`id`:5,`n`:/{`id`:6}/{`id`:7}|line 1: The record that starts here
            b.json|{`id`:5}/{`id`:6,//{`id`:7}|line 2: The record that starts here
            b.jsonl|{`id`:5}/oops|line 2, column
            b.xlsx|id,n|not a whole .xlsx workbook
            b.parquet|id,n|not a whole Parquet file
            b.dat|id,n|Set format
            b.csv|id,n,d/001,7,|column 'id', value '001': this looks like a code
            b.csv|id,n,d/5,12E3,|this looks like a code
            b.csv|id,n,d,x/5,1,,/6,1,,a,|line 3: The row has 5 values, but the first has 4
            b.csv|id,,column_2/5,6,7|Two of its columns have the name 'column_2'
            b.csv|id,n/5,1/id,n,d/6,1,|line 1: This line is above the header, but looks like data
            """)
    void landsNoneOfItsRowsAndHoldsBackLaterFiles(String name, String content, String message) {
        drop("a.csv", "id,n,d\n1,1,2026-01-01");
        route("keys: id").land();
        drop("before.csv", "id\n2");
        drop(name, content.replace('/', '\n'));
        drop("later.csv", "id\n3");
        project.execute("run").fails(1, name, message.replace('¦', '|'), "Later files are held back");
        assertThat(project.landed().select("SELECT id FROM landed")).containsExactly("1", "2");
    }

    @Test
    void skipLandsTheOthersAlertsAndTriesAgain() {
        try (Webhook teams = new Webhook()) {
            project.set("teams.webhook-url", teams.url());
            drop("a.csv", "id,junk\n1,x\n,y");
            drop("b.csv", "id,v\n2,7");
            drop("c.csv", "id,v\n3,text,more");
            route("keys: id, onBadFile: skip")
                    .execute("run")
                    .fails(1, "2 files cannot land", "a.csv, line 3", "c.csv, line 2", "1 sent");
            assertThat(project.landed().columns())
                    .as("bad files have no say in the columns")
                    .containsExactlyInAnyOrderEntriesOf(
                            Map.of("id", "BIGINT", "v", "BIGINT", "__rowMarker__", "INTEGER"));
            assertThat(teams.text(0)).contains("a.csv");
            project.execute("status").fails(1, "a.csv", "c.csv");
            drop("a.csv", "id,v\n1,6");
            project.execute("run").fails(1, "c.csv");
            drop("c.csv", "id,v\n3,8");
            project.land();
            assertThat(rows()).containsExactlyInAnyOrder("1|6", "2|7", "3|8");
        }
    }

    @Test
    void raggedFirstFileMakesNoTable() {
        drop("a.csv", "a;b;c\n1;2;3;4\n");
        route("appendOnly: true").execute("run").fails(1, "a.csv, line 2, column 4, value '4'");
        project.execute("check").fails(1, "a.csv, line 2");
        assertThat(project.landed().folder()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1024, 40_960})
    void keyThatComesAgainAfterAllOthersRoseIsNoticed(int rows) {
        String rising =
                IntStream.rangeClosed(1, rows).mapToObj(id -> id + ",1\n").collect(joining("", "id,v\n", ""));
        drop("a.csv", rising + rows + ",2");
        route("keys: id").execute("run").fails(1, "value 'id=" + rows + "': Two of its rows have this key and differ");
        drop("a.csv", rising + "1,2\n" + rows + ",0");
        route("keys: id, watermarkColumn: v").land();
        assertThat(project.landed().select("SELECT count(*), sum(v) FROM landed"))
                .containsExactly(rows + "|" + (rows + 1));
    }

    @Test
    void faultInTheLastLineKeepsBackAllFilesBeforeIt() {
        drop("a.csv", "n\n" + "1\n".repeat(2_500_000) + "x");
        route("appendOnly: true, types: {n: int}").execute("run").fails(1, "line 2500002");
        assertThat(project.landed().files()).isEmpty();
    }

    @Test
    void inputPastALimitIsRefused() {
        byte[] whole = gzip("n\n1\n2\n3\n".getBytes(UTF_8));
        drop("cut.csv.gz", Arrays.copyOf(whole, whole.length - 6));
        drop(
                "joined.csv.gz",
                ByteBuffer.allocate(whole.length + 8)
                        .put(whole)
                        .put(whole, 0, 8)
                        .array());
        drop("headless.csv", "M1,Oslo,1234.56\nM2,Bergen,98765.4");
        drop("names.csv", "name\nSmith, John\nDoe, Jane");
        drop("bomb.csv.gz", gzip(new byte[140 << 20]));
        drop("long.csv", "n\n" + "x".repeat(17 << 20));
        drop("wide.csv", IntStream.range(0, 2001).mapToObj(n -> "c" + n).collect(joining(",")));
        drop("deep.json", "{`n`:" + "[".repeat(200) + "]".repeat(200) + "}");
        drop("mixed.csv", HexFormat.of().parseHex("6e0ac3b60af60a"));
        route("appendOnly: true, onBadFile: skip")
                .execute("run")
                .fails(
                        1,
                        "cut.csv.gz: The gzip data is cut off",
                        "joined.csv.gz: The gzip data is cut off",
                        "headless.csv, line 1: This line looks like data",
                        "names.csv, line 2, column 2",
                        "bomb.csv.gz: It unpacks to over 200 times",
                        "long.csv, line 2: The record is longer than 16 MiB",
                        "wide.csv, line 1: The file has over 2,000 columns",
                        "deep.json, line 1: A value is nested over 100",
                        "mixed.csv, line 3: The file is partly UTF-8");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '§',
            value = {"a.csv § v%n § é%n", "a.jsonl § {\"v\": \"\"}%n § {\"v\": \"é\"}%n"})
    void aStrayByteFarIntoAFileOfAccentsIsFound(String name, String first, String line) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes((first.formatted() + line.formatted().repeat(100_000)).getBytes(UTF_8));
        file.writeBytes(line.formatted().getBytes(ISO_8859_1));
        drop(name, file.toByteArray());

        route("appendOnly: true").execute("run").fails(1, "line 100002: This is not UTF-8 text");
    }
}
