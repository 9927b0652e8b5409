package dev.landfall.source.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.jobs.SimulatedCompass;
import org.junit.jupiter.api.Test;

class CompassTest extends JobContract<SimulatedCompass> {
    CompassTest() {
        super(new SimulatedCompass());
    }

    @Test
    void halvesAPageThatIsRefused() {
        service.largestPage = 3;
        service.route(project, "").land();
        assertThat(mirrored()).hasSize(5);
        assertThat(service.pages).hasValue(2);
    }

    @Test
    void neverTakesDeletedRecordsForLiveOnesWhereTheFlagHasAnotherName() {
        service.flag = "removed";
        change("gone = true", "k0");
        assertThat(project.execute("run").ok().out()).contains("no column 'deleted'");
        assertThat(mirrored()).hasSize(4);

        route("deletedFlag: removed").execute("reseed", "t", "--yes").ok();
        change("gone = true", "k1");
        project.land();
        assertThat(mirrored()).hasSize(3);
    }

    @Test
    void aBusinessFlagDoesNotBringBackDeletedRecords() {
        route("deletedFlag: Amount").land();
        change("gone = true", "k0");
        project.land();
        assertThat(mirrored()).isEmpty();
    }

    @Test
    void aBlankKeyIsText() {
        change("Id = ''", "k0");
        project.land();
        assertThat(project.landed().select("SELECT Name FROM landed WHERE Id = ''"))
                .containsExactly("name0");
    }

    @Test
    void landsAQuery() {
        route("query: 'SELECT Id, upper(Name) AS Name FROM t -- all', snapshot: true")
                .land();
        assertThat(mirrored()).contains("k0|NAME0");
    }

    @Test
    void namesWhatIsWrongWithItsConfig() {
        project.write("m3.ionapi", "{\"ti\": \"x\"}").execute("check").fails(1, "The .ionapi file has no 'iu'");
        project.set("connections.db.ionapi-file", null)
                .set("connections.db.api-version", "62.0")
                .routeOfKind("compass-table", "t", "query: x, table: y")
                .routeOfKind("salesforce-object", "u", "object: u")
                .execute("run")
                .fails(
                        2,
                        "needs ionapi-file",
                        "of type salesforce only",
                        "Add keys",
                        "exactly one of",
                        "no watermark of its own",
                        "it is of type compass");
    }
}
