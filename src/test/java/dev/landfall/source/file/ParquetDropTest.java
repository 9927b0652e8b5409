package dev.landfall.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.parquet.NestedRecords;
import dev.landfall.support.OnFolder;
import dev.landfall.support.Unchecked;
import dev.landfall.util.Json;
import dev.landfall.util.duckdb.DuckDb;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

class ParquetDropTest extends OnFolder {
    /** What Arrow writes for the durations {@code s}, {@code ms} and {@code ns} in those units, and a plain number {@code n}. */
    private static final String ARROW_SCHEMA =
            "/////wABAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAQAAACkAAAAaAAAADwAAAAEAAAAfP///wAAAQIQAAAAHAAAAAQAAAAAAAAAAQAAAG4AAAAIAAwACAAHAAgAAAAAAAABQAAAALD///8AAAESEAAAABQAAAAEAAAAAAAAAAIAAABucwAAov///wAAAwDY////AAABEhAAAAAYAAAABAAAAAAAAAACAAAAbXMAAAQABAAEAAAAEAAUAAgABgAHAAwAAAAQABAAAAAAAAESEAAAABgAAAAEAAAAAAAAAAEAAABzAAYACAAGAAYAAAAAAAAA";

    private void write(String select, String name, String options) {
        Path file = drop(name, "");
        Unchecked.run(() -> {
            try (DuckDb duck = new DuckDb()) {
                duck.execute("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(select, file, options));
            }
        });
    }

    private void writeDurations() {
        write(
                "SELECT 90::BIGINT AS s, 1500::BIGINT AS ms, -90000000001 AS ns, 7::BIGINT AS n",
                "a.parquet",
                ", KV_METADATA {'ARROW:schema': '" + ARROW_SCHEMA + "'}");
    }

    @Test
    void aDurationKeepsItsUnit() {
        writeDurations();

        route("appendOnly: true, settle: 0").land();

        assertThat(project.rows()).containsExactly("00:01:30|00:00:01.500|-00:01:30.000000001|7");
    }

    @Test
    void aDurationInAColumnOfNumbersIsItsCount() {
        writeDurations();

        route("appendOnly: true, settle: 0, types: {ms: long}").land();

        assertThat(project.landed().select("SELECT ms FROM landed")).containsExactly("1500");
    }

    @Test
    void refusesADecimalThatIsWiderThanFabricHas() {
        NestedRecords.write(
                project.folder.resolve("in/a.parquet"),
                MessageTypeParser.parseMessageType("message m { optional binary v (DECIMAL(50,10)); }"),
                List.of(Json.MAPPER.createObjectNode().put("v", "a")));

        route("appendOnly: true, settle: 0").execute("run").fails(1, "column 'v': Its decimal precision is over 38");
    }

    @Test
    void longRowsAmongShortOnesAllLandInTheirOrder() {
        write(
                "SELECT range AS id, repeat('x', if(range BETWEEN 3000 AND 3400, 100000, 1)) AS v FROM range(7000)",
                "a.parquet",
                "");

        route("appendOnly: true, settle: 0").land();

        assertThat(project.landed().select("SELECT id FROM landed"))
                .isEqualTo(IntStream.range(0, 7000).mapToObj(Integer::toString).toList());
        assertThat(project.landed().select("SELECT sum(length(v)) FROM landed")).containsExactly("40106599");
    }

    @Test
    void foldersThatNameAValueGiveAColumn() {
        write("SELECT 1 AS qty", "year=2026/region=Nord%2F%C3%98st+1/part-0.parquet", "");
        write("SELECT 2 AS qty", "year=2026/region=__HIVE_DEFAULT_PARTITION__/part-0.parquet", "");
        drop("year=2025/region=folder/x.json", "{`qty`:3,`Region`:`own`}");

        route("keys: qty, include: '**', settle: 0").land();

        assertThat(project.landed().select("SELECT qty, year + 0, region FROM landed ORDER BY 1"))
                .containsExactly("1|2026|Nord/Øst+1", "2|2026|NULL", "3|2025|own");
        project.execute("compare").ok();
    }

    @Test
    void aColumnOfArrowsNullTypeLocksNoNumbers() {
        // pyarrow's file for one row of pa.nulls(1), in the column p.
        drop(
                "a.parquet",
                Base64.getDecoder()
                        .decode(
                                "UEFSMRUAFQwVDCwVAhUAFQYVBhwAAAACAAAAAgAmOhwVAhklBgAZGAFwFQAWAhYyFjImCEkcFQAVABUCAAAAFQQZLDUAGAZzY2hlbWEVAgAVAiUCGAFwbLwAAAAWAhkcGRwmOhwVAhklBgAZGAFwFQAWAhYyFjImCEkcFQAVABUCAAAAFjIWAiYIFjIUAAAoIHBhcnF1ZXQtY3BwLWFycm93IHZlcnNpb24gMTcuMC4wGRwcAAAAeAAAAFBBUjE="));
        route("appendOnly: true, settle: 0").land();

        write("SELECT 'x' AS p", "b.parquet", "");
        project.land();

        assertThat(project.rows()).containsExactly("NULL", "x");
    }
}
