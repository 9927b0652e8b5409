package dev.landfall.source.odata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnService;
import dev.landfall.support.Result;
import dev.landfall.support.ScriptedService.Reply;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeltaTest extends OnService {
    private static final String FIRST =
            "{`id`:`a`,`v`:1,`w`:1},{`id`:`b,'c`,`v`:1,`w`:1},{`id`:`d`,`v`:1,`w`:1},{`id`:`e`,`v`:1,`w`:1}";

    private String all = FIRST;
    private Reply changes;

    private static String delta(int token) {
        return ",`@odata.deltaLink`:`t?key=SECRET-KEY&$deltatoken=" + token + "`";
    }

    @BeforeEach
    void track() {
        service.declare("4.0", "", "id Edm.String", "v Edm.Int32", "w Edm.Int32");
        service.script = asked -> {
            if (!asked.option("$deltatoken").isEmpty()) {
                return asked.option("$deltatoken").equals("1") ? changes : page(Stream.of(), delta(2));
            }
            if (asked.option("$filter").equals("id eq 'a'")) {
                return page(Stream.of("{`id`:`a`,`v`:3,`w`:1}"), "");
            }
            return page(
                    Stream.of(all.split("(?<=}),")).skip(asked.number("$skip", 0)),
                    asked.header().apply("Prefer").contains("track-changes") ? delta(1) : "");
        };
        project.set("connections.db.query.key", "SECRET-KEY")
                .entity("changeTracking: true")
                .land();
    }

    @Test
    void deletesPartialRowsAndRepeatsLandAsTheirLastWord() {
        changes = page(
                Stream.of(
                        "{`id`:`a`,`v`:2,`w`:1}",
                        "{`@odata.id`:`t('a')`,`v`:3}",
                        "{`@odata.context`:`#t/$deletedEntity`,`id`:`t('b%2C''c')`,`reason`:`deleted`}",
                        "{`@removed`:{},`id`:`d`}",
                        "{`@removed`:{},`@id`:`t(id='e')`}",
                        "{`id`:`e`,`v`:5,`w`:null}",
                        "{`@odata.context`:`#t/$deletedLink`,`source`:`x`}"),
                delta(2));
        assertThat(project.land().pass()).isEqualTo("increment");
        assertThat(project.rows()).containsExactlyInAnyOrder("a|3|1", "e|5|NULL");
        assertThat(project.land().count("read")).isZero();
        assertThat(service.requests).allMatch(asked -> asked.raw().split("SECRET-KEY", -1).length == 2);
        assertThat(project.everythingStored()).contains("deltatoken=2").doesNotContain("SECRET-KEY");
    }

    @Test
    void expiredLinkBringsAFullPassWithItsDeletes() {
        changes = Reply.json("{}").withStatus(410);
        all = "{`id`:`a`,`v`:1,`w`:1}";
        Result result = project.land();
        assertThat(result.err()).contains("has expired");
        assertThat(result.count("deleted")).isEqualTo(3);
    }

    @Test
    void odpDeleteIsSeenWhateverIsSelected() {
        service.declare("1.0", "", "id Edm.String", "ODQ_CHANGEMODE Edm.String");
        service.script =
                asked -> Reply.json("{`d`:{`results`:[{`id`:`a`,`ODQ_CHANGEMODE`:`%s`}],`__delta`:`t?!deltatoken='1'`}}"
                        .formatted(asked.raw().contains("!deltatoken") ? "D" : "C"));
        project.set("connections.db.metadata-max-age", 0)
                .entity("changeTracking: true, paging: links, select: [id], targetTable: u")
                .land();
        assertThat(service.count("$select=id,ODQ_CHANGEMODE")).isEqualTo(1);
        assertThat(project.land().count("deleted")).isEqualTo(1);
    }

    @Test
    void compareLeavesTheTrackingAlone() {
        project.execute("compare").ok();
        assertThat(service.requests)
                .filteredOn(
                        asked -> String.valueOf(asked.header().apply("Prefer")).contains("track-changes"))
                .hasSize(1);
    }

    @Test
    void serviceThatDoesNotTrackIsRefused() {
        serve("{`id`:`a`}");
        project.entity("changeTracking: true, targetTable: u").execute("run").fails(1, "gave no delta link");
    }
}
