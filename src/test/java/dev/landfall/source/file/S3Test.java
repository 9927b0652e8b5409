package dev.landfall.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import dev.landfall.support.Recipe;
import dev.landfall.support.Result;
import dev.landfall.support.SeaweedFs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class S3Test extends RemoteFolderContract {

    private static final AtomicInteger FOLDERS = new AtomicInteger();

    @AutoClose
    private static SeaweedFs server;

    private final String folder = "in" + FOLDERS.incrementAndGet();

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = new SeaweedFs(data);
    }

    @BeforeEach
    void connect(@TempDir Path config) {
        project = new Project(config)
                .set("connections.db.url", "s3://exports/" + folder)
                .set("connections.db.endpoint", server.s3)
                .set("connections.db.access-key", SeaweedFs.ACCESS_KEY)
                .set("connections.db.secret-key", SeaweedFs.SECRET_KEY)
                .set("connections.db.retries", 0);
    }

    @Override
    void put(String name, String text) {
        server.put("exports", folder + "/" + name, text);
    }

    @Test
    void aWrongKeyOrBucketFailsAndNoOtherKeyIsLookedFor() {
        put("a.csv", "id\n1\n");
        route("keys: id").set("connections.db.url", "s3://other").execute("run").fails(1, "404 NoSuchBucket");

        Result run = project.set("connections.db.url", "s3://exports")
                .set("connections.db.secret-key", "not-the-secret")
                .execute("run");

        assertThat(run.fails(1, "403", "secret-key").all()).doesNotContain("not-the-secret");
        project.set("connections.db.secret-key", null).execute("run").fails(2, "secret-key");
    }

    @Test
    void theRecipeLands(@TempDir Path config) {
        server.put("exports", "meters/2026/a.csv", "meter,kwh\nM1,5\n");
        project = Recipe.write("Files in an S3 bucket", config, Map.of("https://s3.example.com", server.s3));
        project.environment.putAll(
                Map.of("S3_ACCESS_KEY", SeaweedFs.ACCESS_KEY, "S3_SECRET_KEY", SeaweedFs.SECRET_KEY));

        project.land();

        assertThat(project.landed("readings").rows()).containsExactly("M1|5");
    }

    /** Here because the server is running. Its filer is a REST API with a cursor, which we did not write. */
    @Test
    void theFilersListingLandsThroughItsCursor() {
        IntStream.range(0, 25).forEach(number -> put(number + ".csv", "x"));
        project =
                new Project(project.folder).set("connections.db.type", "rest").set("connections.db.url", server.filer);

        project.routeOfKind(
                        "rest-endpoint",
                        "t",
                        "path: buckets/exports/%s/, recordsPath: Entries, keys: FullPath, ".formatted(folder)
                                + "paging: {type: cursor, path: LastFileName, param: lastFileName, morePath: ShouldDisplayLoadMore, sizeParam: limit, size: 10}")
                .land();

        assertThat(project.rows()).hasSize(25);
    }
}
