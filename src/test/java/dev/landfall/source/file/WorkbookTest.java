package dev.landfall.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Workbooks as programs other than Excel write them. */
class WorkbookTest extends OnFolder {
    private static final String MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
    private static final String TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

    private String relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    /** With a {@code format}, that is style 1. Without, there are no styles. */
    private void workbook(String name, String format, String... rows) throws IOException {
        Map<String, String> parts = new LinkedHashMap<>();
        parts.put(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/workbook.xml' ContentType='" + TYPES + "sheet.main+xml'/>"
                        + (format == null
                                ? ""
                                : "<Override PartName='/xl/styles.xml' ContentType='" + TYPES + "styles+xml'/>")
                        + "</Types>");
        parts.put(
                "xl/workbook.xml",
                "<workbook xmlns='%s' xmlns:r='%s'><sheets><sheet name='S' sheetId='1' r:id='a'/></sheets></workbook>"
                        .formatted(MAIN, relationships));
        parts.put(
                "xl/_rels/workbook.xml.rels",
                "<Relationships><Relationship Id='a' Target='worksheets/sheet1.xml'/></Relationships>");
        parts.put(
                "xl/worksheets/sheet1.xml",
                IntStream.range(0, rows.length)
                        .mapToObj(row -> "<row r='%d'>%s</row>".formatted(row + 1, rows[row]))
                        .collect(joining(
                                "\n", "<worksheet xmlns='" + MAIN + "'><sheetData>", "</sheetData></worksheet>")));
        if (format != null) {
            parts.put(
                    "xl/styles.xml",
                    "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='" + format
                            + "'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='164'/></cellXfs><dxfs><dxf><numFmt numFmtId='164' formatCode='0.0'/></dxf></dxfs></styleSheet>");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        drop(name, bytes.toByteArray());
    }

    private static String texts(String... values) {
        return Stream.of(values)
                .map("<c t='inlineStr'><is><t>%s</t></is></c>"::formatted)
                .collect(joining());
    }

    private static String number(Object value) {
        return "<c s='1'><v>" + value + "</v></c>";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '~', textBlock = """
            <c t='inlineStr'> <is> <t>Bergen</t> </is> </c>                                       § Bergen
            <c t='inlineStr'><is><r><t>a </t></r> <r><t><![CDATA[<b>]]></t></r></is></c>          § a <b>
            <c t='inlineStr'><is><t>東京</t><rPh><t>トウキョウ</t></rPh><phoneticPr/></is></c>      § 東京
            <c t='inlineStr'><is><t>a_x0009_b_x005F_x000D_$</t></is></c>                          § a→b_x000D_$
            <c t='str'><f>A1</f><v>a_x000D_&#13;b</v></c>                                         § a←←b
            <c t='d'><v>2026-01-05T09:00:00</v></c>                                               § 2026-01-05 09:00:00
            <c t='inlineStr'><v>one</v></c>                                                       § one
            <c t='str'><is><r><rPr><b/></rPr><t>two</t></r></is></c>                              § two
            <c s=''><v>2.5</v></c>                                                                § 2.5
            <c><v>abc</v></c>                                                                     § abc
            """)
    void readsACell(String cell, String expected) throws IOException {
        workbook("a.xlsx", null, texts("v"), cell);

        route("appendOnly: true").land();

        assertThat(rows()).containsExactly(expected.replace('→', '\t').replace('←', '\r'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', textBlock = """
            h:mm            § 0.375     § 09:00:00
            h:mm            § 46027.375 § 2026-01-05 09:00:00
            h:mm            § 1.5       § 36:00:00
            [h]:mm          § 400.5     § 9612:00:00
            [mm]:ss         § -0.0625   § -01:30:00
            mm:ss.00        § 0.0000174 § 00:00:01.503
            0.00 USD        § 12.5      § 12.5
            #,##0 \\h       § 40        § 40
            [$-409]mmmm     § 46027     § 2026-01-05
            00000;@         § 501       § 00501
            0 000           § 500       § 500
            dd:hh:mm        § 1.5       § 36:00:00
            h:mm            § -0.25     § -06:00:00
            0000000000      § 123456789 § 0123456789
            """)
    void readsANumberByItsFormat(String format, String stored, String expected) throws IOException {
        workbook("a.xlsx", format, texts("v"), number(stored));

        route("appendOnly: true").land();

        assertThat(rows()).containsExactly(expected);
    }

    @Test
    void wholeNumbersThatAreShownWithPlacesLeaveRoomForFractions() throws IOException {
        workbook("a.xlsx", "0.00", texts("price"), number(10));
        route("appendOnly: true").land();
        workbook("b.xlsx", "0.00", texts("price"), number(19.99));

        project.land();

        assertThat(rows()).containsExactly("10", "19.99");
    }

    @Test
    void readsAStrictWorkbookWithATitleStraightAboveTwoColumns() throws IOException {
        relationships = "http://purl.oclc.org/ooxml/officeDocument/relationships";
        workbook("a.xlsx", null, texts("Staff"), texts("name", "city"), texts("Al", "Oslo"));

        route("appendOnly: true").land();

        assertThat(rows()).containsExactly("Al|Oslo");
    }

    @Test
    void aFormulaThatSumsItsColumnMakesATotalsRowAndARunningSumDoesNot() throws IOException {
        workbook(
                "a.xlsx",
                null,
                texts("n", "so far"),
                number(1) + "<c><f>SUM(A$2:A2)</f><v>1</v></c>",
                number(2) + "<c><f>SUM(A$2:A3)</f><v>3</v></c>",
                "<c><f>SUBTOTAL(9,A2:A3)</f><v>3</v></c>" + number(0));
        route("appendOnly: true").execute("run").fails(1, "line 4: This looks like a totals row");

        assertThat(route("appendOnly: true, totalsRow: skip").land().out()).contains("1 row of totals did not land");
        assertThat(rows()).containsExactly("1|1", "2|3");
    }

    @Test
    void namesAPasswordAndNumbersThatAreStoredAsText() throws IOException {
        workbook("a.xlsx", null, texts("n"), texts("1,5"), texts("2"));
        drop("b.xlsx", HexFormat.of().parseHex("d0cf11e0a1b11ae1"));

        route("appendOnly: true").execute("run").fails(1, "b.xlsx: It has a password", "That number is stored as text");
    }

    @Test
    void aFormulaWithoutItsValueIsRefusedUnlessThatIsAnEmptyText() throws IOException {
        workbook("a.xlsx", null, texts("id", "v"), number(1) + "<c t='str'><f>T(A2)</f><v/></c>");
        route("keys: id").land();

        workbook("b.xlsx", null, texts("id", "v"), number(2) + "<c><f>A2*2</f><v/></c>");
        project.execute("run").fails(1, "b.xlsx, line 2, column 2: A formula was saved without its value");
    }

    @Test
    void aFormulaThatOnlyUsesASumIsData() throws IOException {
        workbook(
                "a.xlsx",
                null,
                texts("n"),
                number(2),
                number(4),
                "<c><f>SUM(A2:A3)/2</f><v>3</v></c>",
                "<c><f>ROUND(SUM(A2:A4),2)</f><v>9</v></c>");

        route("appendOnly: true, totalsRow: skip").land();

        assertThat(rows()).containsExactly("2", "4", "3");
    }
}
