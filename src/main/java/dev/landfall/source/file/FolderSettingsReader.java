package dev.landfall.source.file;

import dev.landfall.config.AuthReader;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.SourceKind.SettingGroup;
import dev.landfall.storage.folder.BlobAddress;
import dev.landfall.storage.folder.BlobFolder;
import dev.landfall.storage.folder.BlobLogin;
import dev.landfall.storage.folder.LocalFolder;
import dev.landfall.storage.folder.SourceFolder;
import dev.landfall.util.Secret;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a connection to a folder of files. */
record FolderSettingsReader(ConnectionBlock block) {
    static final SettingGroup SETTINGS = new SettingGroup(
            null, List.of("auth.account-key", "auth.account-key-file", "auth.sas-token", "auth.sas-token-file"));

    private static final String STORAGE_SCOPE = "https://storage.azure.com/.default";
    private static final List<String> OWN_TYPES = List.of("shared-key", "sas");

    /** An emulator or a private name shows what it is only by how it is signed in to. */
    boolean isFolder() {
        String url = block.url();
        return (!url.isEmpty() && isLocal(url))
                || url.matches("(?s)(sftp|s3)://.*")
                || BlobAddress.isStorage(url)
                || (url.startsWith("http")
                        && (OWN_TYPES.contains(type())
                                || url.matches("(?s).*[?&]sig=.*")
                                || block.text("auth.scope").equals(Optional.of(STORAGE_SCOPE))));
    }

    /** A single letter before a colon is a drive. */
    private static boolean isLocal(String url) {
        return url.startsWith("file:") || !url.matches("(?s)[A-Za-z][\\w+.-]+:.*");
    }

    FolderConnection read() {
        String url = block.url();
        SourceFolder store = new LocalFolder(block.dir().resolve(url.replaceFirst("^file:(//)?", "")));
        boolean isSftp = url.startsWith("sftp://");
        boolean isS3 = url.startsWith("s3://");
        if (!isSftp) {
            block.refuse(RemoteFolderReader.SFTP);
        }
        if (!isS3) {
            block.refuse(RemoteFolderReader.S3);
        }
        if (isSftp || isS3) {
            RemoteFolderReader remote = new RemoteFolderReader(block);
            return new FolderConnection(
                    block.name(),
                    (isSftp ? remote.sftp() : remote.s3()).orElse(store),
                    block.maxConcurrent(),
                    block.retries());
        }
        if (isLocal(url)) {
            if (url.matches("(?s).*(sig|Key|assword)=.*")) {
                block.problem(
                        "url",
                        block.key("url")
                                + " holds a secret, but is taken for a folder. Start it with https:// or jdbc:.");
            }
            Stream.of("username", "password", "password-file", "auth.type")
                    .filter(block::has)
                    .forEach(setting -> block.problem(
                            setting,
                            "%s is taken for a folder, which has no %s. A database's URL starts with jdbc:."
                                    .formatted(block.key("url"), setting)));
            return new FolderConnection(block.name(), store, block.maxConcurrent(), block.retries());
        }
        String[] parts = url.split("\\?", 2);
        Optional<BlobLogin> login =
                parts.length > 1 ? Optional.of(new BlobLogin(BlobLogin.Kind.SAS, Secret.of(parts[1]))) : login(url);
        try {
            BlobAddress address = BlobAddress.parse(parts[0]);
            store = login.<SourceFolder>map(
                            known -> new BlobFolder(block.name(), address, known, block.timeout(), block.retries()))
                    .orElse(store);
        } catch (IllegalArgumentException e) {
            block.problem("url", block.key("url") + " is not a folder in a storage account: " + e.getMessage() + ".");
        }
        return new FolderConnection(block.name(), store, block.maxConcurrent(), block.retries());
    }

    private Optional<BlobLogin> login(String url) {
        AuthReader entra = block.auth();
        if (type().equals("shared-key")) {
            return Optional.of(new BlobLogin(BlobLogin.Kind.SHARED_KEY, block.requiredSecret("auth.account-key")));
        } else if (type().equals("sas")) {
            return Optional.of(new BlobLogin(BlobLogin.Kind.SAS, block.requiredSecret("auth.sas-token")));
        } else if (!AuthReader.types().contains(type())) {
            entra.refuseType(OWN_TYPES);
            return Optional.empty();
        } else if (url.startsWith("http:")) {
            block.problem("url", block.key("url") + " must start with https://, since a token is sent to it.");
        }
        return entra.token(STORAGE_SCOPE).map(token -> new BlobLogin(BlobLogin.Kind.TOKEN, token));
    }

    private String type() {
        return block.text("auth.type").orElse("");
    }
}
