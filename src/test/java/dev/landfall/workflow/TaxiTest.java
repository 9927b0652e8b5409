package dev.landfall.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The example in {@code config/taxi}, with PostgreSQL as its source. */
class TaxiTest extends OnPostgres {
    private static final Path EXAMPLE = Path.of("config/taxi");

    @BeforeEach
    void copyExample() throws IOException {
        try (Stream<Path> files = Files.walk(EXAMPLE)) {
            for (Path file : files.filter(path -> path.toString().matches(".*\\.(yaml|sql|csv)"))
                    .toList()) {
                project.write(EXAMPLE.relativize(file).toString(), Files.readString(file));
            }
        }
    }

    private void usePostgres() throws IOException {
        db.execute(Files.readString(EXAMPLE.resolve("source.sql")));
        project.environment.putAll(Map.of("TAXI_URL", db.url(), "TAXI_USER", db.user()));
    }

    private List<String> query(String target, String sql) {
        return project.execute("query", "--target", target, "--format", "csv", sql)
                .ok()
                .out()
                .lines()
                .skip(1)
                .toList();
    }

    @Test
    void runsWithNoSetUp() {
        assertThat(project.execute("run", "--dry-run").ok().out()).contains("""
                Order:
                  1. taxi.raw.drivers, taxi.raw.trip_headers, taxi.raw.trip_lines
                  2. drivers, trips
                  3. takings
                """);
        assertThat(project.execute("check").ok().out())
                .contains("control table taxi", "table takings: lands in gold:takings");
        assertThat(project.execute("run").ok().out()).contains("6 tables, 1 control table: 7 ok");
        assertThat(query("gold", "FROM takings ORDER BY ALL"))
                .containsExactly("1,2026-03-01,Driver 1,2,30.75", "2,2026-03-02,Driver 2,1,58.94");
        assertThat(project.execute("status").ok().out())
                .containsPattern("takings +gold:takings +ok")
                .containsPattern("taxi.raw.drivers +raw.drivers +ok");
        project.execute("compare").ok();
    }

    @Test
    void changesAndDeletesReachGoldAndSilverKeepsHistory() throws IOException {
        usePostgres();
        project.land();
        db.execute("INSERT INTO trip_ln VALUES (101, 2, 'TIP', 2, now() AT TIME ZONE 'UTC')");

        assertThat(project.land().passes().get("drivers")).startsWith("skipped");
        assertThat(query("gold", "SELECT amount FROM takings ORDER BY ALL")).containsExactly("32.75", "58.94");

        db.execute("UPDATE drv SET drv_nm = 'Driver One' WHERE drv_no = 1", "DELETE FROM trip_hdr WHERE trip_no = 102");
        project.land();

        assertThat(query("gold", "SELECT driver_name, amount FROM takings")).containsExactly("Driver One,32.75");
        assertThat(query(
                        "silver",
                        "SELECT driver_name, _is_current FROM drivers WHERE driver_id = 1 ORDER BY _valid_from"))
                .containsExactly("Driver 1,false", "Driver One,true");
        assertThat(project.land().passes().values())
                .filteredOn(pass -> pass.startsWith("skipped"))
                .hasSize(3);
    }
}
