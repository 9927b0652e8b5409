package dev.landfall.storage.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchAlgoNegoFailException;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpException;
import dev.landfall.util.Failure;
import dev.landfall.util.Retry;
import dev.landfall.util.Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One SSH session, made on first use and again after it has broken. Thread-safe. */
public final class SftpServer implements AutoCloseable {

    /** How long a rejected login is not offered again. Many tables must not lock the account. */
    private static final Duration REJECTION_STANDS = Duration.ofMinutes(1);

    /** It needs a {@code password}, a {@code privateKey} or both. */
    public record Login(
            String username,
            @Nullable Secret password,
            @Nullable Secret privateKey,
            @Nullable Secret passphrase) {}

    /** {@code connection} is its name in the settings. */
    public record Settings(
            String connection, String host, int port, Login login, HostKeys hostKeys, Duration timeout, int retries) {}

    interface Work<T> {
        T run(ChannelSftp channel) throws SftpException;
    }

    private final Settings settings;
    private @Nullable Session session;
    private @Nullable Failure rejection;
    private Instant rejectedAt = Instant.EPOCH;

    public SftpServer(Settings settings) {
        this.settings = settings;
    }

    String address() {
        return "sftp://" + settings.host + ":" + settings.port;
    }

    /** Runs on a channel of its own. {@code path} is for messages. */
    <T> T with(String path, Work<T> work) {
        ChannelSftp channel = new Retry(settings.retries).call(this::openChannel);
        try {
            return work.run(channel);
        } catch (SftpException e) {
            throw explain(path, e);
        } finally {
            channel.disconnect();
        }
    }

    Failure explain(String path, SftpException error) {
        String problem = "Cannot read %s on %s: %s."
                .formatted(path, address(), Failure.root(error).getMessage());
        return switch (error.id) {
            case ChannelSftp.SSH_FX_NO_SUCH_FILE -> new Failure(problem + " Mend the connection's url.", error);
            case ChannelSftp.SSH_FX_PERMISSION_DENIED -> new Failure(problem + " Check the user's rights.", error);
            default -> Failure.transientFailure(problem + " Run again.", error);
        };
    }

    private synchronized ChannelSftp openChannel() {
        if (rejection != null && rejectedAt.plus(REJECTION_STANDS).isAfter(Instant.now())) {
            throw rejection;
        }
        try {
            if (session == null || !session.isConnected()) {
                session = connect();
            }
            ChannelSftp channel = (ChannelSftp) session.openChannel("sftp");
            channel.connect(timeoutMillis());
            return channel;
        } catch (JSchException e) {
            throw explain(e);
        }
    }

    private Session connect() throws JSchException {
        JSch ssh = new JSch();
        ssh.setHostKeyRepository(settings.hostKeys);
        Login login = settings.login;
        if (login.privateKey != null) {
            addKey(ssh, login.privateKey, login.passphrase);
        }
        Session fresh = ssh.getSession(login.username, settings.host, settings.port);
        if (login.password != null) {
            fresh.setPassword(login.password.reveal().getBytes(UTF_8));
        }
        fresh.setConfig("StrictHostKeyChecking", "yes");
        fresh.setConfig("server_host_key", settings.hostKeys.preferred(fresh.getConfig("server_host_key")));
        fresh.setConfig("PreferredAuthentications", "publickey,password,keyboard-interactive");
        fresh.setDaemonThread(true);
        fresh.setTimeout(timeoutMillis());
        fresh.connect(timeoutMillis());
        return fresh;
    }

    private void addKey(JSch ssh, Secret key, @Nullable Secret passphrase) {
        try {
            ssh.addIdentity(
                    "private-key",
                    key.reveal().getBytes(UTF_8),
                    null,
                    passphrase == null ? null : passphrase.reveal().getBytes(UTF_8));
        } catch (JSchException e) {
            throw new Failure(
                    "%s.private-key cannot be read. Give a key in OpenSSH, PEM or PuTTY form, with its passphrase if it has one."
                            .formatted(setting()),
                    e);
        }
    }

    private Failure explain(JSchException error) {
        Optional<String> otherKey = settings.hostKeys.refused();
        if (otherKey.isPresent() && error instanceof JSchHostKeyException) {
            return new Failure(
                    "%s shows the host key %s, which is not the one in %s.host-key, so it got no login. If its owner confirms that key, put it there. A server has a key of each type; to pin another, give its whole ssh-keyscan line."
                            .formatted(address(), otherKey.get(), setting()));
        } else if (error instanceof JSchAlgoNegoFailException) {
            return new Failure(
                    "%s offers only algorithms that are no longer safe. Have its owner update it.".formatted(address()),
                    error);
        } else if (String.valueOf(error.getMessage()).matches("(?s)(Auth (fail|cancel)|USERAUTH fail).*")) {
            rejectedAt = Instant.now();
            rejection = new Failure(
                    "%s rejected the login of '%s'. Check username, and password or private-key and passphrase, in %s."
                            .formatted(address(), settings.login.username, setting()));
            return rejection;
        }
        return Failure.transientFailure(
                "No answer from %s: %s. Check %s.url, and the network."
                        .formatted(address(), Failure.root(error).getMessage(), setting()),
                error);
    }

    private String setting() {
        return "landfall.connections." + settings.connection;
    }

    private int timeoutMillis() {
        return (int) Math.min(Integer.MAX_VALUE, settings.timeout.toMillis());
    }

    @Override
    public synchronized void close() {
        if (session != null) {
            session.disconnect();
        }
    }
}
