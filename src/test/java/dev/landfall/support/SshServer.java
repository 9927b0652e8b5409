package dev.landfall.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.Command;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.server.SftpSubsystem;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Apache MINA's SFTP server on loopback, whose root is a folder. The user is {@code landfall}. */
public final class SshServer implements AutoCloseable {

    public static final String PASSWORD = "the-sftp-password";

    public final AtomicInteger logins = new AtomicInteger();
    /** Then it answers as OpenSSH does for folders that the user may read but not enter. */
    public volatile boolean foldersAreClosed;

    public final SftpSubsystemFactory sftp = new SftpSubsystemFactory() {
        @Override
        public Command createSubsystem(ChannelSession channel) {
            SftpSubsystem subsystem = new SftpSubsystem(channel, this) {
                @Override
                protected void doReadDir(Buffer buffer, int id) throws IOException {
                    if (foldersAreClosed) {
                        sendStatus(prepareReply(buffer), id, SftpConstants.SSH_FX_EOF, "");
                    } else {
                        super.doReadDir(buffer, id);
                    }
                }

                @Override
                protected Map<String, Object> doStat(int id, String path, int flags) throws IOException {
                    if (foldersAreClosed && path.endsWith("/.")) {
                        throw new AccessDeniedException(path);
                    }
                    return super.doStat(id, path, flags);
                }
            };
            getRegisteredListeners().forEach(subsystem::addSftpEventListener);
            return subsystem;
        }
    };
    private final org.apache.sshd.server.SshServer server = org.apache.sshd.server.SshServer.setUpDefaultServer();
    private final KeyPair userKey = newKey("EC");
    private final List<KeyPair> hostKeys = List.of(newKey("EC"), newKey("RSA"));

    public SshServer(Path root) {
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(hostKeys));
        server.setKeyboardInteractiveAuthenticator(null);
        server.setPasswordAuthenticator((user, password, session) ->
                logins.incrementAndGet() > 0 && user.equals("landfall") && password.equals(PASSWORD));
        server.setPublickeyAuthenticator((user, key, session) -> KeyUtils.compareKeys(key, userKey.getPublic()));
        server.setSubsystemFactories(List.of(sftp));
        server.setFileSystemFactory(new VirtualFileSystemFactory(root));
        Unchecked.run(server::start);
    }

    public static KeyPair newKey(String algorithm) {
        return Unchecked.get(() -> KeyPairGenerator.getInstance(algorithm)).generateKeyPair();
    }

    public String origin() {
        return "sftp://127.0.0.1:" + server.getPort();
    }

    /** As ssh-keyscan prints it. A client would ask for the other one first. */
    public String hostKey() {
        return "[127.0.0.1]:" + server.getPort() + " "
                + PublicKeyEntry.toString(hostKeys.get(1).getPublic());
    }

    public String fingerprint() {
        return KeyUtils.getFingerPrint(hostKeys.get(0).getPublic());
    }

    /** In OpenSSH's form. An empty passphrase is none. */
    public String privateKey(String passphrase) {
        OpenSSHKeyEncryptionContext encryption = new OpenSSHKeyEncryptionContext();
        encryption.setPassword(passphrase);
        encryption.setCipherType("256");
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        Unchecked.run(() -> OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(
                userKey, "", passphrase.isEmpty() ? null : encryption, text));
        return text.toString(UTF_8);
    }

    @Override
    public void close() throws IOException {
        server.stop(true);
    }
}
