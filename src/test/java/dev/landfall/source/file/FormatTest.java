package dev.landfall.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Landed;
import dev.landfall.support.OnFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One sample, as many programs and people would save it. */
class FormatTest extends OnFolder {
    private static final String CLEAN =
            "id,name,amount,day\n007,Köln,1234.5,2026-04-03\n8,`a, b\nc`,-0.25,2026-12-31\n9,,,\n";
    private static final List<String> TABLE =
            List.of("007|Köln|1234.5|2026-04-03", "8|a, b\nc|-0.25|2026-12-31", "9|NULL|NULL|NULL");
    private static final String RECORDS =
            "{`id`:`007`,`name`:`Köln`,`amount`:1234.5,`day`:`2026-04-03`},{`ID`:8,`day`:`2026-12-31`,`name`:`a, b\\nc`,`amount`:-2.5e-1},{`id`:9,`name`:null}";

    private static String saved(String delimiter, String large, String small, String spring, String winter) {
        return "id#name#amount#day\n007#Köln#%s#%s\n8#`a, b\nc`#%s#%s\n9###\n"
                .formatted(large, spring, small, winter)
                .replace("#", delimiter);
    }

    static Stream<String> texts() {
        return Stream.of(
                CLEAN,
                CLEAN.strip(),
                "\uFEFF`id`" + CLEAN.substring(2),
                CLEAN + "\u001A",
                CLEAN.replace("9,,,", "id,name,amount,day\n9,,,"),
                CLEAN.replaceAll("(?<!b)\n", "\r\n"),
                CLEAN.replaceAll("(?<!b)\n", "\r"),
                CLEAN.replaceAll("(?<!b)\n", ",,\n"),
                CLEAN.replaceAll("(?<!b)\n", "\n\n,,,\n"),
                CLEAN.replaceAll("(?m)^(?!c`)", ","),
                "Shipments, April\n\n" + CLEAN,
                "Report,,,\nPrinted:,2026-01-01,,\n" + CLEAN,
                saved("\t", "1234.5", "-0.25", "2026/04/03", "2026/12/31"),
                saved("|", "1 234.5", "0.25-", "3 Apr 2026", "31-DEC-2026"),
                saved(";", "1.234,50", "-0,25", "03.04.2026", "31.12.2026"),
                saved(";", "1'234.50", "(0.25)", "03/04/2026", "31/12/2026"),
                "sep=;\n" + saved(";", "1234,5", "\u22120,25", "4/3/2026", "12/31/2026"),
                saved(",", "`1,234.500`", "-.25", "`April 3, 2026`", "`Dec 31, 2026`"),
                saved(", ", "1234.5", "-0.25", "2026-04-03", "2026-12-31"),
                "[" + RECORDS + "]",
                RECORDS.replace("},", "}\r\n\r\n"),
                "\uFEFF[\n" + RECORDS + "\n]\n");
    }

    @ParameterizedTest
    @MethodSource("texts")
    void textGivesTheSameTable(String text) {
        drop(text.contains("{") ? "a.json" : "a.csv", text);
        assertLands("keys: id");
    }

    private void assertLands(String parameters) {
        route(parameters).land();
        assertThat(rows()).isEqualTo(TABLE);
        assertThat(project.landed().columns().toString())
                .startsWith("{id=VARCHAR, name=VARCHAR, amount=DECIMAL(38,18), day=DATE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM"})
    void anyEncodingUnderGzipAndATitleWithNoNamesToGoBy(String encoding) {
        drop("a.csv.gz", gzip(("Report\n" + CLEAN).replace('`', '"').getBytes(Charset.forName(encoding))));
        assertLands("appendOnly: true");
    }

    @Test
    void optionsSettleWhatIsInDoubt() {
        drop(
                "a.dat",
                "1!2!3!4\n"
                        .concat(saved("!", "1.234,5", "-0,25", "03/04/26", "31/12/26"))
                        .replace("9!!!", "9!NULL!-!-")
                        .replace('`', '"')
                        .getBytes(Charset.forName("IBM850")));
        assertLands(
                "keys: id, format: csv, delimiter: '!', encoding: IBM850, decimalSeparator: ',', dateFormat: DD/MM/YY, headerRow: 2, nullValues: [NULL, '-']");
    }

    @Test
    void fileWithoutHeaderTakesItsNamesFromTypes() {
        drop("a.csv", CLEAN.substring(CLEAN.indexOf('\n') + 1));
        assertLands("keys: id, headerRow: 0, types: {id: string, name: string, amount: 'decimal(38,18)', day: date}");
    }

    @Test
    void recordsAreFoundAtTheirPath() {
        drop(
                "a.json",
                "{`meta`:{`items`:[{`id`:0}]},`data`:{`n`:3,`items`:[" + RECORDS + "],`more`:{`items`:1}},`items`:5}");
        assertLands("keys: id, recordsPath: $.data.items");
        drop("b.json", "{`data`:{`items`:[{`id`:1}]}}\n{`data`:{`rows`:[]}}");
        drop("c.json", "{`data`:[]}");
        assertThat(project.execute("run").ok().out())
                .contains("1 sent", "1 object had nothing at recordsPath, the first of them ending in line 2");
        drop("d.json", "{`data`:{`rows`:[]}}");
        project.execute("run").fails(1, "nothing at recordsPath data.items");
    }

    @Test
    void inferenceSeesWholeFilesAndIsCautious() {
        drop("a.jsonl", "{`a`:1}\n".repeat(100_000) + "{`a`:`007`,`nested`:{`x`:[1.10,`y`]}}");
        drop(
                "b.csv",
                "card,phone,blank,code,flag,at,count\n4111111111111111,+4712345678, ,12E3,TRUE,2026-01-01,1\n1,,,,false,2026-01-01T10:00:00+02:00,-2");
        route("appendOnly: true").land();
        assertThat(project.landed().columns().values())
                .containsExactly(
                        "VARCHAR",
                        "VARCHAR",
                        "VARCHAR",
                        "VARCHAR",
                        "VARCHAR",
                        "VARCHAR",
                        "BOOLEAN",
                        "TIMESTAMP WITH TIME ZONE",
                        "BIGINT");
        assertThat(project.landed().select("SELECT a, nested FROM landed WHERE a <> '1'"))
                .containsExactly("007|{\"x\":[1.10,\"y\"]}");
        assertThat(project.landed().select("SELECT epoch(max(\"at\"))::BIGINT % 86400 // 3600 FROM landed"))
                .containsExactly("8");
    }

    @Test
    void headerAloneLocksNothingAndAddressesAreNoNumbers() {
        String header = "ip,lat,2024,adjust,kwh\n";
        drop("a.csv", header);
        assertThat(route("appendOnly: true").land().out()).contains("No file has a row yet");
        drop("b.csv", header + "192.168.100.101,59.913,1,(12),5\n172.217.169.111,10.752,2,7-,n/a");
        assertThat(project.land().out()).contains("Column 'kwh' lands as text, because of line 3 of b.csv");
        assertThat(rows()).containsExactly("192.168.100.101|59.913|1|-12|5", "172.217.169.111|10.752|2|-7|n/a");
    }

    @Test
    void patternWithTheYearFirstSettlesNoOtherDates() {
        drop("a.csv", "a,b\n20260401,03/04/2026");
        route("appendOnly: true, dateFormat: yyyyMMdd")
                .execute("run")
                .fails(1, "column 'b'", "one order of day and month");
    }

    @Test
    void laterFilesMatchByNameAndCanAddColumns() {
        drop("a.csv", "id,Meter Name,kwh\n1,a,1.5");
        route("keys: id").land();
        drop("b.csv", " KWH ;meter  name;ID;site\n2,125;007;2;Oslo\n0,5;b;3;");
        drop("c.tsv", "id\n4");
        assertThat(project.land().out()).contains("New column 'site'");
        assertThat(rows()).containsExactly("1|a|1.5|NULL", "2|007|2.125|Oslo", "3|b|0.5|NULL", "4|NULL|NULL|NULL");
    }

    private byte[] workbook(Consumer<Workbook> content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Workbook workbook = new Workbook(bytes, "Test", "1.0")) {
            content.accept(workbook);
        }
        return bytes.toByteArray();
    }

    @Test
    void workbookGivesTheSameTable() throws IOException {
        drop("a.xlsx", workbook(workbook -> {
            workbook.newWorksheet("Notes").value(0, 0, "Read me");
            Worksheet sheet = workbook.newWorksheet("Data");
            sheet.value(0, 1, "Shipments");
            List<String> names = List.of("id", "name", "amount", "day");
            names.forEach(name -> sheet.value(2, 1 + names.indexOf(name), name));
            sheet.value(3, 1, 7);
            sheet.style(3, 1).format("000").set();
            sheet.value(3, 2, "Köln");
            sheet.value(3, 3, new BigDecimal("1234.5000000000002"));
            sheet.style(3, 3).format("#,##0.00 \"days\";[Red]-0").set();
            sheet.value(3, 4, LocalDate.of(2026, 4, 3));
            sheet.style(3, 4).format("d-mmm-yy").set();
            sheet.value(5, 1, 8);
            sheet.value(5, 2, "a, b\nc");
            sheet.value(5, 3, -0.25);
            sheet.value(5, 4, "31.12.2026");
            sheet.value(6, 1, 9);
        }));
        route("keys: id").execute("run").fails(1, "Several sheets have rows: Notes, Data");
        assertLands("keys: id, sheet: data");
    }

    @Test
    void parquetKeepsItsTypes() {
        String select =
                "SELECT 1::SMALLINT AS i, 1.50::DECIMAL(9,2) AS d, 0.1::FLOAT AS f, 'nan'::DOUBLE AS g, '' AS s, '\\xFF'::BLOB AS b,"
                        + " DATE '0001-01-01' AS day, TIMESTAMPTZ '1582-10-10 01:02:03.456789+02' AS t, true AS yes, [{'k': 1}] AS list";
        Landed.write(select, drop("a.parquet", ""));
        route("appendOnly: true, settle: 0").land();
        assertThat(project.rows())
                .containsExactly("1|1.50|0.1|nan||FF|0001-01-01|1582-10-09 23:02:03.456789|true|[{\"k\":1}]");
        assertThat(project.landed().columns().values())
                .startsWith("INTEGER", "DECIMAL(9,2)", "FLOAT", "DOUBLE", "VARCHAR", "BLOB", "DATE");
    }

    @ParameterizedTest
    @CsvSource({
        "1, 1.5, 'DECIMAL(38,18)'",
        "1, 007, VARCHAR",
        "'', 5, BIGINT",
        "2026-01-01, 2026-01-01 10:00, TIMESTAMP WITH TIME ZONE",
        "true, maybe, VARCHAR"
    })
    void aValueFarIntoAFileStillDecidesItsType(String usual, String last, String type) {
        drop("a.csv", "n,v\n" + ("1," + usual + "\n").repeat((int) SchemaInference.FIRST_ROWS) + "2," + last);

        assertThat(route("appendOnly: true").land().count("sent")).isEqualTo(SchemaInference.FIRST_ROWS + 1);

        assertThat(project.landed().columns()).containsEntry("v", type);
    }
}
