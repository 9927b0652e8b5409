package dev.landfall.source.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.NodeServer;
import dev.landfall.support.Project;
import dev.landfall.support.Recipe;
import dev.landfall.support.Unchecked;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against json-server, a REST API that we did not write. */
@Tag("interop")
class JsonServerTest {

    @TempDir
    Path folder;

    @AutoClose
    NodeServer server;

    @BeforeEach
    void start() throws IOException {
        String orders = IntStream.rangeClosed(1, 25)
                .mapToObj(
                        "{`id`: %1$d, `updated_at`: `2025-01-%1$02dT10:00:00Z`, `customer`: {`name`: `C%1$d`}}"
                                ::formatted)
                .collect(joining(","));
        String lines = IntStream.range(0, 50)
                .mapToObj(id -> "{`id`: %d, `orderId`: %d}".formatted(id + 1, id / 2 + 1))
                .collect(joining(","));
        Path data = Files.writeString(
                folder.resolve("db.json"),
                "{`orders`: [%s], `lines`: [%s]}".formatted(orders, lines).replace('`', '"'));
        server = NodeServer.start(Map.of(), "../json-server.js " + data);
    }

    private void send(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(server.origin() + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('`', '"')))
                .build();
        assertThat(Unchecked.get(() -> HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding()))
                        .statusCode())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "paging: {type: page, param: _page, sizeParam: _limit, size: 10, totalHeader: X-Total-Count}",
                "paging: {type: offset, param: _start, sizeParam: _limit, size: 7, totalHeader: X-Total-Count}",
                "paging: link-header, params: {_page: 1}"
            })
    void eachOfItsKindsOfPagingLandsEveryRowAndFindsDeletes(String paging) {
        Project project = new Project(folder)
                .delta()
                .set("connections.db.type", "rest")
                .set("connections.db.url", server.origin());
        project.routeOfKind("rest-endpoint", "t", "path: orders, keys: id, " + paging)
                .execute("check")
                .ok();
        assertThat(project.land().count("sent")).isEqualTo(25);
        send("DELETE", "/orders/3", "");

        assertThat(project.land().count("deleted")).isOne();

        assertThat(project.deltaTable("t").rows()).hasSize(24);
        project.execute("compare").ok();
    }

    @Test
    void theRecipeLandsAParentAndItsChildren() {
        Project project = Recipe.write("A REST API", folder, Map.of("https://api.example.com/v2", server.origin()));
        project.environment.put("SHOP_TOKEN", "any-token");
        project.land();
        send("PATCH", "/orders/1", "{`updated_at`: `2025-03-01T10:00:00Z`, `customer`: {`name`: `New`}}");
        send("DELETE", "/lines/2", "");

        assertThat(project.land("orders").count("read")).isEqualTo(2);
        project.land("lines");

        assertThat(project.landed("orders").rows()).hasSize(25).contains("1|2025-03-01 10:00:00|New");
        assertThat(project.landed("lines").rows()).hasSize(49).contains("50|25|25");
        project.execute("compare").ok();
    }
}
