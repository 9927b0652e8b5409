package dev.landfall.source.odata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnService;
import dev.landfall.support.ScriptedService.Asked;
import dev.landfall.support.ScriptedService.Reply;
import dev.landfall.support.Unchecked;
import java.nio.file.Files;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelTest extends OnService {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '~',
            value = {
                "Edm.Int64; 9007199254740993; BIGINT; 9007199254740993",
                "Edm.Int64; `-9223372036854775808`; BIGINT; -9223372036854775808",
                "Edm.Decimal Precision='34' Scale='floating'; 12345678901234567890.123456789; DECIMAL(38,18); 12345678901234567890.123456789000000000",
                "Edm.Decimal Scale='Variable'; 1.5E-3; DECIMAL(38,18); 0.001500000000000000",
                "Edm.Decimal Precision='15' Scale='2'; `-1.5`; DECIMAL(15,2); -1.50",
                "Edm.Double; `-INF`; DOUBLE; -inf",
                "Edm.Single; 0.1; FLOAT; 0.1",
                "Edm.Boolean; true; BOOLEAN; true",
                "Edm.Binary; `-_8=`; BLOB; FBFF",
                "Edm.Date; `0001-01-01`; DATE; 0001-01-01",
                "Edm.DateTimeOffset; `2025-01-31T10:00:00.05Z`; TIMESTAMP WITH TIME ZONE; 2025-01-31 10:00:00.05",
                "Edm.DateTimeOffset; `2025-01-31T10:00+02:00`; TIMESTAMP WITH TIME ZONE; 2025-01-31 08:00:00",
                "Edm.DateTimeOffset; `2025-01-31T10:00:00.123456789012Z`; TIMESTAMP WITH TIME ZONE; 2025-01-31 10:00:00.123456",
                "Edm.DateTimeOffset; `\\/Date(3600001+0060)\\/`; TIMESTAMP WITH TIME ZONE; 1970-01-01 00:00:00.001",
                "Edm.DateTime sap:display-format='Date'; `/Date(86400000)/`; DATE; 1970-01-02",
                "Edm.Time; `PT10H05M00S`; VARCHAR; PT10H05M00S",
                "S.Colour; `Red,Blue`; VARCHAR; Red,Blue",
                "Some.Name.Money; 1.25; DECIMAL(9,2); 1.25",
                "Collection(Edm.Decimal); [1.10,12345678901234567890.1]; VARCHAR; [1.10,12345678901234567890.1]"
            })
    void valueLandsExactly(String declared, String json, String type, String landed) {
        service.declare(
                "4.0",
                "<EnumType Name='Colour'/><TypeDefinition Name='Money' UnderlyingType='Edm.Decimal' Precision='9' Scale='2'/>",
                "id Edm.Int32",
                "v " + declared);
        serve("{`v`:" + json + ",`id`:1}", "{`id`:2,`v`:null}");
        project.land();
        assertThat(project.landed().columns()).containsEntry("v", type);
        assertThat(project.rows()).containsExactly("1|" + landed, "2|NULL");
    }

    @Test
    void firstAndLastDayLandSideBySideAndTheLastIsNoWatermark() {
        service.declare("1.0", "", "id Edm.Int32", "v Edm.DateTime");
        String[] rows = {"{`id`:1,`v`:`/Date(253402214400000)/`}", "{`id`:2,`v`:`/Date(-62135769600000)/`}"};
        serve(rows);
        project.entity("watermarkColumn: v").land();
        assertThat(project.rows()).containsExactly("1|9999-12-31 00:00:00", "2|0001-01-01 00:00:00");
        assertThat(project.execute("status").ok().out()).doesNotContain("9999");
        serve("{`id`:3,`v`:`/Date(253402300800000)/`}");
        project.execute("run").fails(1, "Column 'v' at key id=3", "outside the years 1 to 9999");
    }

    @Test
    void valueThatDoesNotFitNamesAKeyThatComesAfterIt() {
        service.declare("4.0", "", "id Edm.Int32", "v Edm.Decimal Precision='5'");
        serve("{`v`:1.5,`id`:7}");
        project.execute("run").fails(1, "Column 'v' at key id=7", "decimal(38,1)");
    }

    @Test
    void complexTypesFlattenAndSubtypesAddColumns() {
        service.declare("4.0", """
                <ComplexType Name="Place"><Property Name="City" Type="Edm.String"/></ComplexType>
                <ComplexType Name="Address" BaseType="S.Place"><Property Name="Former" Type="S.Address"/></ComplexType>
                <EntityType Name="Sub" BaseType="S.T"><Property Name="Rank" Type="Edm.Int32"/><NavigationProperty Name="Boss"/></EntityType>""", "id Edm.Int32", "Home S.Address", "Photo Edm.Stream");
        serve(
                "{`@odata.etag`:`x`,`id`:1,`Home`:{`__metadata`:{},`City`:`Oslo`,`Former`:{`City`:`Bodø`}},`Home@note`:1}",
                "{`id`:2,`Home`:null,`Rank`:3,`Boss`:{`__deferred`:{}}}");
        project.land();
        assertThat(project.landed().columns().keySet())
                .containsExactly("id", "Home_City", "Home_Former", "Rank", "__rowMarker__");
        assertThat(project.rows()).containsExactly("1|Oslo|{\"City\":\"Bodø\"}|NULL", "2|NULL|NULL|3");
    }

    @Test
    void metadataIsFetchedOnceAndAgainWhenARowOrItsAgeSaysSo() {
        serve("{`id`:1}");
        project.write(
                "sources/u.yaml",
                Unchecked.get(() -> Files.readString(project.folder.resolve("sources/t.yaml")))
                        .replace("id: t", "id: u")
                        .replace("entity: t", "entity: t, targetTable: u"));
        project.land();
        project.land();
        assertThat(service.count("$metadata")).isEqualTo(1);

        service.declare("4.0", "", "id Edm.Int32", "added Edm.String");
        serve("{`id`:1,`added`:`new`}");
        project.land();
        assertThat(project.rows()).containsExactly("1|new");
        assertThat(service.count("$metadata")).isEqualTo(2);
        project.set("connections.db.metadata-max-age", 0).land();
        assertThat(service.count("$metadata")).isEqualTo(3);
    }

    @Test
    void undeclaredPropertyIsNeverDroppedUnasked() {
        serve("{`id`:1,`dynamic`:2}");
        project.execute("run").fails(1, "property 'dynamic'", "select");
        project.entity("select: [id]").land();
        project.entity("select: [idd]").execute("run").fails(1, "Did you mean 'id'?");
    }

    @Test
    void metadataWithADtdIsRefusedAndNothingIsFetchedForIt() {
        service.metadata = "<!DOCTYPE x SYSTEM '" + service.origin() + "/outside'>" + service.metadata;
        project.execute("check").fails(1, "it has a DTD");
        assertThat(service.count("outside")).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '~',
            value = {
                "4.0; Edm.DateTimeOffset; `2025-01-31T10:00:00.5Z`; v ge 2025-01-31T09:45:00.5Z; 1900-01-01T00:00:00Z",
                "4.0; Edm.Date; `2025-01-31`; v ge 2025-01-30; 1900-01-01",
                "4.0; Edm.Int64; 50000; v ge 40000;",
                "1.0; Edm.Int64; `50000`; v ge 40000L;",
                "1.0; Edm.Decimal; `50000.5`; v ge 40000.5M;",
                "1.0; Edm.DateTime; `/Date(86400000)/`; v ge datetime'1970-01-01T22:45:00'; datetime'1900-01-01T00:00:00'",
                "1.0; Edm.DateTimeOffset; `/Date(86400000+0000)/`; v ge datetimeoffset'1970-01-01T23:45:00Z'; datetimeoffset'1900-01-01T00:00:00Z'"
            })
    void watermarkHasTheLiteralOfItsVersionAndType(
            String version, String type, String value, String condition, String blank) {
        service.declare(version, "", "id Edm.Int32", "v " + type);
        serve("{`id`:1,`v`:" + value + "}");
        project.entity("watermarkColumn: v, filter: \"name eq 'A&B+O''Neil'\"").land();
        assertThat(project.land().count("sent")).isZero();
        assertThat(service.requests.get(service.requests.size() - 1).option("$filter"))
                .isEqualTo("(name eq 'A&B+O''Neil') and (" + condition + " or v eq null"
                        + (blank == null ? "" : " or v le " + blank) + ")");
    }

    @Test
    void rowWithABlankStampLandsOnce() {
        service.declare("4.0", "", "id Edm.Int32", "v Edm.DateTimeOffset Nullable='false'");
        serve("{`id`:1,`v`:`2025-01-01T00:00:00Z`}", "{`id`:2,`v`:`0001-01-01T00:00:00Z`}");
        project.entity("watermarkColumn: v").land();
        assertThat(project.land().count("unchanged")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"Edm.Int32, Edm.Int64, 3000000000", "Edm.Single, Edm.Double, 0.1234567890123"})
    void typeThatGrewSinceMetadataWasCachedIsNoticed(String before, String after, String value) {
        service.declare("4.0", "", "id Edm.Int32", "v " + before);
        serve();
        project.land();
        service.declare("4.0", "", "id Edm.Int32", "v " + after);
        serve("{`id`:1,`v`:" + value + "}");
        project.execute("run").fails(1, "Fabric cannot change a type");
    }

    @Test
    void keyThatRepeatsTheBaseTypesIsOneKeyColumn() {
        service.declare(
                "4.0",
                "<EntityType Name='Base'><Key><PropertyRef Name='id'/></Key><Property Name='id' Type='Edm.Int32'/></EntityType>");
        service.metadata = service.metadata.replace("Name=\"T\"", "Name='T' BaseType='S.Base'");
        serve("{`id`:1}");
        assertThat(project.execute("discover", "db").ok().out()).contains("keys: [id]");
        project.land();
        assertThat(project.landed().folder().resolve("_metadata.json"))
                .content()
                .containsOnlyOnce("\"id\"");
    }

    @Test
    void checkTriesTheFilterOfAnIncrementalRun() {
        service.declare("4.0", "", "id Edm.Int32", "v Edm.DateTimeOffset");
        serve("{`id`:1,`v`:`2025-01-01T00:00:00Z`}");
        project.entity("watermarkColumn: v").execute("check").ok();
        Function<Asked, Reply> usual = service.script;
        service.script = asked -> asked.option("$filter").contains(" or v eq null")
                ? Reply.json("{`error`:{`message`:`No null here`}}").withStatus(400)
                : usual.apply(asked);
        project.execute("check").fails(1, "refuses the filter of an incremental run", "No null here");
    }

    @ParameterizedTest
    @CsvSource({
        "Sortable, true, '', false",
        "Sortable, false, '', false",
        "NonSortableProperties, true, '', false",
        "NonSortableProperties, false, '', false",
        "AscendingOnlyProperties, false, id, false",
        "DescendingOnlyProperties, false, '', true"
    })
    void sortRestrictionsAreHeeded(String restriction, boolean inline, String order, boolean proposesWatermark) {
        String annotation =
                "<Annotation Term='Cap.SortRestrictions'><Record><PropertyValue Property='%s'%s</Record></Annotation>"
                        .formatted(
                                restriction,
                                restriction.equals("Sortable")
                                        ? " Bool='false'/>"
                                        : "><Collection><PropertyPath>id</PropertyPath><PropertyPath>changedAt</PropertyPath></Collection></PropertyValue>");
        service.declare(
                "4.0",
                inline ? "" : "<Annotations Target='S.C/t'>" + annotation + "</Annotations>",
                "id Edm.Int32",
                "changedAt Edm.DateTimeOffset");
        service.metadata =
                service.metadata.replace("\"S.T\"/>", "'S.T'>" + (inline ? annotation : "") + "</EntitySet>");
        serve("{`id`:1}", "{`id`:2}");
        project.land();
        assertThat(service.requests.get(1).option("$orderby")).isEqualTo(order);
        assertThat(project.execute("discover", "db").ok().out().contains("watermarkColumn"))
                .isEqualTo(proposesWatermark);
    }

    @Test
    void discoverProposesCompaniesForBusinessCentralOnly() {
        service.declare(
                "4.0",
                "<EntityType Name='company'><Key><PropertyRef Name='id'/></Key><Property Name='id' Type='Edm.Guid'/><Property Name='name' Type='Edm.String'/><NavigationProperty Name='t'/></EntityType>"
                        + "<EntityContainer Name='D'><EntitySet Name='companies' EntityType='S.company'/></EntityContainer>",
                "id Edm.Int32");
        assertThat(project.execute("discover", "db").ok().out()).doesNotContain("companies: ");
        assertThat(project.execute("discover", "db", "--json").ok().out()).doesNotContain("perCompany");

        service.metadata = service.metadata.replace("Some.Name", "Microsoft.NAV");
        service.script = asked -> page(
                (asked.raw().contains("/t") ? ids(1) : Stream.of("{`id`:`a-1`,`name`:`Oslo`}"))
                        .skip(asked.number("$skip", 0)),
                "");
        String routes = project.write("sources/t.yaml", "")
                .execute("discover", "db")
                .ok()
                .out();
        assertThat(routes).containsOnlyOnce("companies: \"*\"");
        project.write("sources/t.yaml", routes).land();
        assertThat(project.rows()).containsExactly("1|a-1");
    }

    @Test
    void aRowThatDoesNotFitIsQuarantined() {
        service.declare("4.0", "", "id Edm.Int32 Nullable='false'", "v Edm.Int32", "w Edm.Int32");
        serve("{`id`:1,`v`:1}", "{`id`:2,`v`:2}", "{`id`:3,`v`:3}");
        project.entity("onBadRow: quarantine").land();
        serve("{`id`:1,`v`:`x`,`w`:1}", "{`v`:{`a`:[1]},`id`:2}", "{`id`:3,`v`:4}");

        project.land();

        assertThat(project.rows()).containsExactly("1|1|NULL", "2|2|NULL", "3|4|NULL");
        assertThat(project.landed("t_rejects").select("SELECT _location, _record FROM landed"))
                .hasSize(2)
                .contains("key id=1|{\"id\":\"1\",\"v\":\"x\",\"w\":\"1\"}");
    }
}
