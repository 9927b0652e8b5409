package dev.landfall.target.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Landed;
import dev.landfall.support.OnDelta;
import dev.landfall.support.Result;
import dev.landfall.support.Unchecked;
import dev.landfall.target.Claim;
import dev.landfall.target.ClaimHolder;
import dev.landfall.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends OnDelta {
    @Test
    void maintainCompactsAndVacuumsOnlyPastTheRetention() {
        project.land();
        long first = table.version();
        db.execute("DELETE FROM t WHERE id % 10 > 3");
        project.land();

        assertThat(project.execute("maintain").ok().out()).contains("compacted 3 files into 2, vacuumed 0 files");
        assertThat(query("SELECT count(*) FROM t", "--as-of", "" + first)).containsExactly("30");

        Unchecked.get(() -> Files.writeString(table.folder().resolve("notes.txt"), "mine"));
        assertThat(project.set("target.retention", "0").execute("maintain").ok().out())
                .contains("vacuumed 8 files");

        assertTableEqualsSource();
        assertThat(new Landed(table.folder()).names())
                .filteredOn(name -> !table.files().contains(name))
                .containsExactly("_delta_log", "_landfall", "notes.txt");
        project.execute("query", "FROM t", "--as-of", "" + first).fails(1, "has been vacuumed");
        assertThat(project.land().count("files")).isZero();
    }

    @Test
    void aLongRetentionBindsOtherEnginesToo() {
        project.set("target.retention", "60d").land();

        assertThat(project.everythingIn(table.folder().resolve("_delta_log")))
                .contains(
                        "\"delta.deletedFileRetentionDuration\":\"interval 1440 hours\"",
                        "\"delta.logRetentionDuration\":\"interval 1440 hours\"");
        db.execute("DELETE FROM t WHERE id = 1");
        project.set("target.retention", "0").land();
        assertThat(project.execute("maintain").ok().out()).contains("vacuumed 0 files");
    }

    @Test
    void aRunWaitsForMaintenanceAndGivesWayToAnotherRun() throws Exception {
        project.land();
        db.execute("DELETE FROM t WHERE id = 1");
        byte[] claim = Json.bytes(Claim.startingAt(Instant.now(), new ClaimHolder("elsewhere", 1, 1)));
        Path held = Files.write(table.folder().resolve("_landfall/claim_a"), claim);
        assertThat(project.execute("run").ok().out()).contains("held", "process 1 on elsewhere");
        assertThat(project.execute("maintain").ok().out()).contains("held");

        Path maintained = Files.move(held, held.resolveSibling("claim_maintain-a"));
        CompletableFuture<Result> run = CompletableFuture.supplyAsync(() -> project.land());
        Thread.sleep(700);
        Files.delete(maintained);

        assertThat(run.get().count("deleted")).isEqualTo(1);
    }

    @Test
    void inspectFindsADamagedFileAndSoDoesAMerge() throws IOException {
        project.land();
        Path file = table.folder().resolve(table.files().get(0));
        byte[] content = Files.readAllBytes(file);
        content[40] ^= 1;
        Files.write(file, content);
        db.execute("UPDATE t SET v = 'new' WHERE id % 10 = 1");
        long version = table.version();

        project.execute("inspect", table.folder().toString())
                .fails(1, "FAULT", file.getFileName().toString(), "fails its checksum");
        project.execute("run").fails(1, "Cannot read", "landfall reseed t --yes");
        assertThat(table.version()).isEqualTo(version);

        project.execute("reseed", "t", "--yes").ok();
        assertTableEqualsSource();
    }
}
