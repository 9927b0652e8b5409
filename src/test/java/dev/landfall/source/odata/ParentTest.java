package dev.landfall.source.odata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnService;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Business Central gives an order's lines only below the order, or with a filter that names it. */
class ParentTest extends OnService {

    private static final Pattern LINES = Pattern.compile("/svc/Company\\(%27(\\w+)%27\\)/t\\((\\d+)\\)/lines");

    private final Map<String, List<Integer>> orders =
            new HashMap<>(Map.of("north", List.of(1, 2), "south", List.of(3)));

    @BeforeEach
    void serveOrders() {
        service.declare("4.0", """
                <EntityType Name='Co'><Key><PropertyRef Name='name'/></Key><Property Name='name' Type='Edm.String'/></EntityType>
                <EntityContainer Name='D'><EntitySet Name='Company' EntityType='S.Co'/><EntitySet Name='lines' EntityType='S.T'/></EntityContainer>""", "id Edm.Int32");
        service.script = asked -> {
            Matcher lines = LINES.matcher(asked.raw());
            String company = asked.raw().contains("north") ? "north" : "south";
            Stream<String> rows = asked.raw().startsWith("/svc/Company(")
                    ? orders.get(company).stream().map("{`id`:%d}"::formatted)
                    : Stream.of("{`name`:`north`}", "{`name`:`south`}");
            if (lines.lookingAt()) {
                int order = Integer.parseInt(lines.group(2));
                rows = orders.get(company).contains(order) ? ids(order * 10, order * 10 + 1) : Stream.of("not JSON");
            }
            return page(rows.skip(asked.number("$skip", 0)), "");
        };
        project.entity("companies: '*'");
    }

    @Test
    void eachOrdersLinesAreReadInItsOwnCompany() {
        project.routeOfKind("odata-entity", "lines", "entity: lines, companies: '*', parent: t, path: 't({id})/lines'")
                .execute("check")
                .ok();
        project.land();
        assertThat(project.landed("lines").rows())
                .containsExactlyInAnyOrder("10|north", "11|north", "20|north", "21|north", "30|south", "31|south");
        orders.put("north", List.of(2));

        assertThat(project.land("lines").count("deleted")).isEqualTo(2);

        project.execute("compare", "lines").ok();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parent: t", "path: 't({id})/lines'", "parent: t, path: lines"})
    void parentAndPathGoTogether(String options) {
        project.routeOfKind("odata-entity", "lines", "entity: lines, " + options)
                .execute("run")
                .fails(2, "parent and path go together");
    }

    @Test
    void aParentsRowInNoCompanyFailsTheChild() {
        project.set("connections.in.url", "./in").write("in/a.csv", "id,_company\n1,NORTH\n");
        project.routeOfKind("file-drop", "listed", "connection: in, keys: id, settle: 0")
                .routeOfKind(
                        "odata-entity",
                        "lines",
                        "entity: lines, companies: '*', parent: listed, path: 't({id})/lines'");
        assertThat(project.land("lines").count("sent")).isEqualTo(2);

        project.write("in/b.csv", "id,_company\n2,east\n")
                .execute("run", "lines")
                .fails(1, "not the key of any company");
    }

    @Test
    void anApostropheIsDoubledOnlyInALiteralAndAPathHasNoQuery() {
        project.set("connections.in.url", "./in").write("in/a.csv", "a,b\nO'N,D'A\n");
        project.routeOfKind("file-drop", "listed", "connection: in, keys: a, settle: 0");
        service.script = asked -> page(Stream.empty(), "");
        project.routeOfKind("odata-entity", "lines", "entity: lines, parent: listed, path: \"t('{a}')/{b}/lines\"")
                .land("lines");
        assertThat(service.count("O%27%27N')/D%27A/")).isPositive();

        project.routeOfKind("odata-entity", "lines", "entity: lines, parent: listed, path: 'lines?of={a}'")
                .execute("run")
                .fails(2, "cannot have a query");
    }
}
