package dev.landfall.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every folder on another machine must do, as the connection {@code db}. */
abstract class RemoteFolderContract {

    Project project;

    /** Creates or replaces a file, so that it has settled. */
    abstract void put(String name, String text);

    Project route(String parameters) {
        return project.routeOfKind("file-drop", "t", "settle: 0s, " + parameters);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirroring", "delta"})
    void newAndChangedFilesLandOnce(String type) {
        put("a.csv", "id,v\n1,x\n");
        put("deep/er/b.csv", "id,v\n2,x\n");
        put("deep/c.csv.part", "id,v\n9,x\n");
        route("include: '**/*.csv*', keys: id")
                .set("target.type", type)
                .execute("check")
                .ok();
        assertThat(project.land().count("sent")).isEqualTo(2);
        assertThat(project.land().count("read")).isZero();
        put("a.csv", "id,v\n1,changed\n");

        assertThat(project.land().count("read")).isOne();

        assertThat(project.execute("query", "--json", "SELECT v FROM t ORDER BY id")
                        .json()
                        .findValuesAsText("v"))
                .containsExactly("changed", "x");
        project.execute("compare").ok();
    }

    @Test
    void aNameIsNeverTakenForAPatternOrAnEscape() {
        List<String> names = List.of("a*.csv", "ab.csv", "a?.csv", "a +%20&#.csv", "x*/y.csv", "xz/y.csv");
        names.forEach(name -> put(name, "n\n" + names.indexOf(name) + "\n"));

        route("include: '**', writeMode: append").land();

        assertThat(project.rows()).containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5");
    }

    @Test
    void aListingOfSeveralPagesIsReadToItsEnd() {
        IntStream.range(0, 1010).forEach(number -> put("f%04d.csv".formatted(number), "n\n" + number + "\n"));
        put("below/f1009.csv", "n\n5\n");

        route("include: 'f???9.csv', keys: n").land();

        assertThat(project.rows()).hasSize(101).contains("1009");
        assertThat(route("include: 'later/*.csv', keys: n").land().out()).contains("No file in");
    }
}
