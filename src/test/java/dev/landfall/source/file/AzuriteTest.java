package dev.landfall.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.landfall.support.NodeServer;
import dev.landfall.support.Project;
import dev.landfall.support.Relay;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class AzuriteTest {
    private static final String KEY = Base64.getEncoder().encodeToString("a key for this test alone".getBytes(UTF_8));

    @AutoClose
    private static final NodeServer AZURITE = NodeServer.start(
            Map.of("AZURITE_ACCOUNTS", "test:" + KEY),
            "azurite/dist/src/blob/main.js --blobHost 127.0.0.1 --blobPort 0 --inMemoryPersistence --disableTelemetry --silent");

    @AutoClose
    private final Relay relay = new Relay(AZURITE.origin());

    private BlobContainerClient container;
    private Project project;
    private String url;

    @BeforeEach
    void connect(@TempDir Path folder) {
        container = new BlobServiceClientBuilder()
                .endpoint(AZURITE.origin() + "/test")
                .credential(new StorageSharedKeyCredential("test", KEY))
                .buildClient()
                .createBlobContainer("c" + UUID.randomUUID());
        url = relay.url() + "/test/" + container.getBlobContainerName() + "/in box";
        project = new Project(folder)
                .set("connections.db.url", url)
                .set("connections.db.retries", 1)
                .set("connections.db.auth.type", "shared-key")
                .set("connections.db.auth.account-key", KEY)
                .routeOfKind("file-drop", "t", "keys: id, settle: 0, include: '**/*.csv'");
    }

    private void put(String name, String text) {
        container.getBlobClient(name).getBlockBlobClient().upload(BinaryData.fromString(text), true);
    }

    @Test
    void listingOfSeveralPagesLandsEachBlobOnce() {
        IntStream.range(0, 5001).parallel().forEach(n -> put("in box/m" + n + ".md", "-"));
        put("in box/a #1+%20ö.csv", "id\n1");
        put("in box/z/last.csv", "id\n2");
        put("in boxes/other.csv", "id\n3");
        put("in box/folder.csv", "-");
        container.getBlobClient("in box/folder.csv").setMetadata(Map.of("hdi_isfolder", "true"));
        AtomicBoolean paged = new AtomicBoolean();
        relay.before(1, "marker=", () -> paged.set(true));
        project.land();
        assertThat(paged).isTrue();
        assertThat(project.rows()).containsExactlyInAnyOrder("1", "2");
        relay.before(1, ".csv HTTP", () -> paged.set(false));
        assertThat(project.land().count("read")).isZero();
        assertThat(paged).as("no blob was opened").isTrue();
    }

    @Test
    void blobReplacedAfterTheListingIsLeftForTheNextRun() {
        put("in box/a.csv", "id,v\n1,old");
        relay.before(1, "a.csv HTTP", () -> put("in box/a.csv", "id,v\n1,new"));
        assertThat(project.land().out()).contains("a.csv is still being written");
        project.land();
        assertThat(project.rows()).containsExactly("1|new");
    }

    @Test
    void blobReplacedDuringItsDownloadNeverLandsInPart() {
        Function<String, String> version = value ->
                IntStream.range(0, 50_000).mapToObj(id -> id + "," + value).collect(joining("\n", "id,v\n", ""));
        put("in box/a.csv", version.apply("old"));
        relay.cutAfter(200_000);
        relay.before(2, "a.csv HTTP", () -> put("in box/a.csv", version.apply("new")));
        assertThat(project.land().out()).contains("a.csv is still being written");
        relay.cutAfter(200_000);
        project.land();
        assertThat(project.landed().select("SELECT v, count(*) FROM landed GROUP BY v"))
                .containsExactly("new|50000");
    }

    @Test
    void signatureWorksAndReachesNoOutput() {
        put("in box/a.csv", "id\n1");
        String sas = container.generateSas(new BlobServiceSasSignatureValues(
                OffsetDateTime.now().plusHours(1), BlobContainerSasPermission.parse("rl")));
        project.set("connections.db.auth.account-key", "d3Jvbmcga2V5")
                .execute("run")
                .fails(1, "403", "landfall.connections.db.auth");
        project.set("connections.db.auth.account-key", null)
                .set("connections.db.auth.type", "sas")
                .set("connections.db.auth.sas-token", "?" + sas)
                .execute("check")
                .ok();
        project.set("connections.db.auth.sas-token", null)
                .set("connections.db.auth.type", null)
                .set("connections.db.url", url + "?" + sas);
        String output = project.routeOfKind("file-drop", "t", "keys: id, settle: 0")
                        .land()
                        .all()
                + project.execute("check").ok().all();
        assertThat(project.rows()).containsExactly("1");
        output += project.set("connections.db.url", url + "?" + sas.replace("sp=rl", "sp=rwl"))
                .execute("run", "--verbose")
                .all();
        assertThat(output + project.everythingStored()).contains("403").doesNotContain("sig=");
    }
}
