package dev.landfall.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.support.OnFolder;
import dev.landfall.support.Result;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileDiscoveryTest extends OnFolder {
    /** A file is written as its name, a colon and its one column. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            20260101.csv:a 20260102.csv:a customers.csv:b           | [0-9]*.csv customers.csv
            sales_jan.csv:a sales_feb.csv:a stock.csv:b             | sales_*.csv stock.csv
            north.csv:a south.csv:a stock.csv:b                     | {north.csv,south.csv} stock.csv
            s_1.csv:a s_1_notes.csv:b                               | s_[0-9].csv s_*_notes.csv
            t/region=EU/part-0.csv:a t/region=US/part-1.csv:a       | t/region=*/part-*.csv
            eu/sales.csv:a us/sales.csv:a eu/stock.csv:b            | */sales.csv eu/stock.csv
            """)
    void eachFileGetsOneRoute(String files, String includes) {
        Stream.of(files.split(" ")).map(file -> file.split(":")).forEach(file -> drop(file[0], file[1] + "\n1"));

        assertThat(project.execute("discover", "db", "--json").ok().json().findValuesAsText("name"))
                .containsExactlyInAnyOrder(includes.split(" "));

        Result landed = project.write(
                        "sources/all.yaml", project.execute("discover", "db").out())
                .land();
        assertThat(landed.json().findValues("sent").stream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .isEqualTo(files.split(" ").length);
    }
}
