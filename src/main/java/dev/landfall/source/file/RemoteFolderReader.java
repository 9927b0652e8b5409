package dev.landfall.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.config.Parsers;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.SourceKind.SettingGroup;
import dev.landfall.storage.folder.HostKeys;
import dev.landfall.storage.folder.S3Folder;
import dev.landfall.storage.folder.SftpFolder;
import dev.landfall.storage.folder.SftpServer;
import dev.landfall.storage.folder.SourceFolder;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a connection to a folder on an SFTP server or in an S3 bucket. Empty if it has reported a problem. */
record RemoteFolderReader(ConnectionBlock block) {

    static final SettingGroup SFTP = new SettingGroup(
            "sftp:// connections",
            List.of("host-key", "private-key", "private-key-file", "passphrase", "passphrase-file"));
    static final SettingGroup S3 = new SettingGroup(
            "s3:// connections",
            List.of(
                    "endpoint",
                    "region",
                    "access-key",
                    "secret-key",
                    "secret-key-file",
                    "session-token",
                    "session-token-file"));

    private static final Pattern SFTP_URL =
            Pattern.compile("(?s)sftp://(?:([^/:]+)@)?([\\w.-]+)(?::(\\d{1,5}))?(/.*)?");
    private static final Pattern S3_URL = Pattern.compile("(?s)s3://([\\w.-]+)(?:/+(.*))?");
    private static final int SSH_PORT = 22;

    Optional<SourceFolder> sftp() {
        Matcher url = SFTP_URL.matcher(block.url());
        if (!url.matches()) {
            block.problem(
                    "url", block.key("url") + " must be like sftp://HOST:PORT/FOLDER. Put a password in password.");
            return Optional.empty();
        }
        if (!block.has("host-key")) {
            block.problem(
                    "url",
                    "%s is missing, so any server could take the login. Get it from the server's owner, or with: ssh-keyscan %s"
                            .formatted(block.key("host-key"), url.group(2)));
        }
        SftpServer.Login login = new SftpServer.Login(
                block.text("username")
                        .or(() -> Optional.ofNullable(url.group(1)))
                        .or(() -> block.required("username"))
                        .orElse(""),
                block.secret("password").orElse(null),
                block.secret("private-key").orElse(null),
                block.secret("passphrase").orElse(null));
        if (login.password() == null && login.privateKey() == null) {
            block.problem(
                    "url",
                    "%s needs a password or a private-key."
                            .formatted(block.key("").replaceFirst("\\.$", "")));
        }
        int port = url.group(3) == null ? SSH_PORT : Integer.parseInt(url.group(3));
        String root = requireNonNullElse(url.group(4), "/~")
                .replaceFirst("^/~(?=/|$)", ".")
                .replaceFirst("/*$", "/");
        return block.value("host-key", HostKeys::new)
                .map(hostKeys -> new SftpFolder(
                        new SftpServer(new SftpServer.Settings(
                                block.name(), url.group(2), port, login, hostKeys, block.timeout(), block.retries())),
                        root));
    }

    Optional<SourceFolder> s3() {
        Matcher url = S3_URL.matcher(block.url());
        if (!url.matches()) {
            block.problem(
                    "url",
                    block.key("url")
                            + " must be like s3://BUCKET/FOLDER. Put a host in endpoint, and a key in access-key and secret-key.");
            return Optional.empty();
        }
        String folder = requireNonNullElse(url.group(2), "");
        S3Folder.Address address = new S3Folder.Address(
                url.group(1),
                folder.isEmpty() ? "" : folder.replaceFirst("/*$", "/"),
                block.text("region").orElse("us-east-1"),
                block.value("endpoint", Parsers::url).map(URI::create).orElse(null));
        S3Folder.Login login = new S3Folder.Login(
                block.required("access-key").orElse(""),
                block.requiredSecret("secret-key"),
                block.secret("session-token").orElse(null));
        return Optional.of(new S3Folder(block.name(), address, login, block.timeout(), block.retries()));
    }
}
