package dev.landfall.target.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Landed;
import dev.landfall.support.OnDelta;
import dev.landfall.support.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
