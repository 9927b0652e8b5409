package dev.landfall.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import dev.landfall.support.Recipe;
import dev.landfall.support.Result;
import dev.landfall.support.SshServer;
import dev.landfall.support.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.server.session.ServerSession;
import org.apache.sshd.sftp.server.Handle;
import org.apache.sshd.sftp.server.SftpEventListener;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SftpTest extends RemoteFolderContract {

    @TempDir
    Path remote;

    @AutoClose
    SshServer server;

    @BeforeEach
    void connect(@TempDir Path folder) throws IOException {
        Files.createDirectory(remote.resolve("out"));
        server = new SshServer(remote);
        project = new Project(folder)
                .set("connections.db.url", server.origin() + "/out")
                .set("connections.db.username", "landfall")
                .set("connections.db.password", SshServer.PASSWORD)
                .set("connections.db.host-key", server.hostKey())
                .set("connections.db.retries", 0);
    }

    @Override
    void put(String name, String text) {
        Path file = remote.resolve("out").resolve(name);
        Unchecked.get(() -> Files.createDirectories(file.getParent()));
        Unchecked.get(() -> Files.setLastModifiedTime(
                Files.writeString(file, text), FileTime.from(Instant.now().minusSeconds(60))));
    }

    @Test
    void aServerWithAnotherKeyGetsNoLogin() {
        String other = PublicKeyEntry.toString(SshServer.newKey("EC").getPublic());

        route("keys: id")
                .set("connections.db.host-key", other)
                .execute("run")
                .fails(1, "shows the host key " + server.fingerprint());
        project.set("connections.db.host-key", null).execute("run").fails(2, "host-key is missing", "ssh-keyscan");
        project.set("connections.db.host-key", "any").execute("run").fails(2, "write a line that ssh-keyscan prints");

        assertThat(server.logins).hasValue(0);
        project.set("connections.db.host-key", server.fingerprint()).land();
    }

    @Test
    void aWrongPasswordIsOfferedOnceAndNeverShown() {
        project.set("connections.db.password", "not-the-password").set("connections.db.retries", 3);
        project.routeOfKind("file-drop", "u", "keys: id");

        Result run = route("keys: id").execute("run");

        assertThat(run.fails(1, "rejected the login of 'landfall'").all()).doesNotContain("not-the-password");
        assertThat(server.logins).hasValue(1);
    }

    @Test
    void aKeyWithAPassphraseSignsIn() {
        put("a.csv", "id\n1\n");
        route("keys: id")
                .write("key", server.privateKey("open sesame"))
                .set("connections.db.password", null)
                .set("connections.db.private-key-file", "key");
        project.set("connections.db.passphrase", "wrong words").execute("run").fails(1, "passphrase");

        project.set("connections.db.passphrase", "open sesame").land();

        assertThat(project.rows()).containsExactly("1");
    }

    @Test
    void aFolderThatIsNotThereFailsTheRun() {
        route("keys: id")
                .set("connections.db.url", server.origin() + "/oot")
                .execute("run")
                .fails(1, "Cannot read /oot/", "Mend the connection's url");
    }

    @Test
    void aLinkToAFileThatLandsAnywayDoesNotLandItTwice() throws IOException {
        put("a.csv", "id\n1\n");
        Files.createSymbolicLink(remote.resolve("out/latest.csv"), Path.of("a.csv"));

        route("writeMode: append").land();

        assertThat(project.rows()).containsExactly("1");
    }

    @Test
    void aFileThatGrowsWhileItIsFetchedIsLeftForTheNextRun() {
        put("a.csv", "id\n1\n");
        AtomicBoolean grows = new AtomicBoolean(true);
        server.sftp.addSftpEventListener(new SftpEventListener() {
            @Override
            public void closed(ServerSession session, String remoteHandle, Handle handle, Throwable thrown) {
                if (handle.getFile().toString().endsWith("a.csv") && grows.getAndSet(false)) {
                    put("a.csv", "id\n1\n2\n");
                }
            }
        });

        assertThat(route("keys: id").land().out()).contains("still being written");

        project.land();
        assertThat(project.rows()).containsExactly("1", "2");
    }

    @Test
    void theRecipeLands(@TempDir Path folder) {
        put("a.csv", "reference,amount\nR1,5\n");
        project = Recipe.write(
                "Files on an SFTP server", folder, Map.of("sftp://files.example.com/outbox", server.origin() + "/out"));
        project.environment.put("BANK_HOST_KEY", server.hostKey());

        project.write("secrets/id_ed25519", server.privateKey("")).land();

        assertThat(project.landed("statements").rows()).containsExactly("R1|5");
    }

    @Test
    void aFolderThatCannotBeEnteredIsNotTakenForEmpty() {
        put("a.csv", "id\n1\n");
        server.foldersAreClosed = true;

        route("keys: id").execute("run").fails(1, "Check the user's rights");
    }
}
