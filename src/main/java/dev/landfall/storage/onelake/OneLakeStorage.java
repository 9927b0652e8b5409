package dev.landfall.storage.onelake;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.file.datalake.DataLakeFileClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClientBuilder;
import com.azure.storage.file.datalake.DataLakeServiceVersion;
import com.azure.storage.file.datalake.models.DataLakeRequestConditions;
import com.azure.storage.file.datalake.models.ListPathsOptions;
import com.azure.storage.file.datalake.models.PathItem;
import com.azure.storage.file.datalake.options.DataLakePathCreateOptions;
import dev.landfall.storage.Storage;
import dev.landfall.util.Failure;
import dev.landfall.util.Retry;
import dev.landfall.util.TempFolder;
import dev.landfall.util.azure.AzureClient;
import dev.landfall.util.azure.AzureErrorException;
import dev.landfall.util.azure.SignIn;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;

/** Storage in OneLake, through the Data Lake API. */
public final class OneLakeStorage implements Storage {
    /** The version that Microsoft's OneLake examples use. */
    private static final DataLakeServiceVersion VERSION = DataLakeServiceVersion.V2021_06_08;

    private static final int PIECE_BYTES = 4 * 1024 * 1024;
    /** A 404 that is about the whole workspace or item must never pass for a missing file. */
    private static final Pattern ZONE_MISSING =
            Pattern.compile("(?i).*(filesystem|container|workspace|artifact|item|capacity).*");

    private final OneLakeUrl url;
    private final AzureClient service;
    private final Retry uploadRetry;
    private final DataLakeFileSystemClient workspace;

    public OneLakeStorage(OneLakeUrl url, SignIn signIn, AzureClient.Limits limits) {
        this.url = url;
        this.uploadRetry = new Retry(limits.retries());
        this.service = new AzureClient(
                new AzureClient.Address(
                        "OneLake",
                        url.origin(),
                        "https://storage.azure.com/.default",
                        "Make the identity a Contributor of the workspace, and switch on the tenant setting "
                                + "\"Users can access data stored in OneLake with apps external to Fabric\"."),
                signIn,
                limits);
        this.workspace = new DataLakeFileSystemClientBuilder()
                // The transport puts the real host in. The SDK would misread one that has a port.
                .endpoint("https://onelake.invalid")
                .fileSystemName(url.workspace())
                .serviceVersion(VERSION)
                .pipeline(new HttpPipelineBuilder()
                        .httpClient(new SdkTransport(service))
                        .build())
                .buildClient();
    }

    public void signIn() {
        service.signIn();
    }

    @Override
    public String location() {
        return url.toString();
    }

    @Override
    public Optional<List<Item>> list(String folder) {
        ListPathsOptions children = new ListPathsOptions().setPath(url.inWorkspace(folder));
        return ifPresent(() -> workspace.listPaths(children, null).stream()
                .map(OneLakeStorage::item)
                .toList());
    }

    private static Item item(PathItem path) {
        String name = path.getName().substring(path.getName().lastIndexOf('/') + 1);
        OffsetDateTime time = path.getLastModified();
        return new Item(
                name, path.isDirectory(), path.getContentLength(), time == null ? Instant.EPOCH : time.toInstant());
    }

    @Override
    public Optional<byte[]> read(String path) {
        return ifPresent(() -> direct(HttpMethod.GET, path, AzureClient.Idempotency.REPEATABLE)
                .getBodyAsBinaryData()
                .toBytes());
    }

    @Override
    public Optional<byte[]> readRange(String path, long offset, int length) {
        HttpRequest request = request(HttpMethod.GET, path)
                .setHeader(HttpHeaderName.RANGE, "bytes=" + offset + "-" + (offset + length - 1));
        try {
            Optional<byte[]> range = ifPresent(() -> service.send(request, AzureClient.Idempotency.REPEATABLE)
                    .getBodyAsBinaryData()
                    .toBytes());
            if (range.filter(bytes -> bytes.length != length).isEmpty()) {
                return range;
            }
        } catch (AzureErrorException e) {
            if (e.status() != 416) {
                throw e;
            }
        }
        throw Storage.endsEarly(location() + "/" + path);
    }

    @Override
    public boolean download(String path, Path to) {
        return ifPresent(() -> {
                    try (HttpResponse response = direct(HttpMethod.GET, path, AzureClient.Idempotency.STREAMED);
                            InputStream in = response.getBodyAsBinaryData().toStream();
                            OutputStream out = Files.newOutputStream(to)) {
                        for (byte[] piece = receive(in); piece.length > 0; piece = receive(in)) {
                            out.write(piece);
                        }
                        return true;
                    } catch (IOException e) {
                        throw TempFolder.failure(e);
                    }
                })
                .isPresent();
    }

    private byte[] receive(InputStream in) {
        try {
            return in.readNBytes(PIECE_BYTES);
        } catch (IOException e) {
            throw service.unreachable(e);
        }
    }

    /** For reads, which the SDK would send to a second host in the Blob API's terms. */
    private HttpResponse direct(HttpMethod method, String path, AzureClient.Idempotency idempotency) {
        return service.send(request(method, path), idempotency);
    }

    private HttpRequest request(HttpMethod method, String path) {
        return new HttpRequest(method, SdkTransport.plain(file(path).getFileUrl()))
                .setHeader(HttpHeaderName.fromString("x-ms-version"), VERSION.getVersion());
    }

    /** Never over one that exists: that would change its ETag, which tells Fabric that a table is new. */
    @Override
    public void createFolder(String path) {
        try {
            if (!path.isEmpty()) {
                SdkTransport.call(() -> workspace
                        .getDirectoryClient(url.inWorkspace(path))
                        .createWithResponse(onlyIfNew(), null, Context.NONE));
            }
        } catch (AzureErrorException e) {
            if (!isTaken(e)) {
                throw e;
            }
        }
    }

    @Override
    public void write(String path, byte[] content) {
        SdkTransport.call(() -> create(path, () -> new ByteArrayInputStream(content)));
    }

    @Override
    public void upload(String path, Path from) {
        SdkTransport.call(() -> create(path, () -> Files.newInputStream(from)));
    }

    @Override
    public Retry uploadRetry() {
        return uploadRetry;
    }

    /** Returns the file's length. */
    private long create(String path, IOSupplier<InputStream> content) {
        DataLakeFileClient file = file(path);
        file.createWithResponse(onlyIfNew(), null, Context.NONE);
        long length = 0;
        try (InputStream in = content.get()) {
            for (byte[] piece = in.readNBytes(PIECE_BYTES); piece.length > 0; piece = in.readNBytes(PIECE_BYTES)) {
                file.appendWithResponse(BinaryData.fromBytes(piece), length, md5(piece), null, null, Context.NONE);
                length += piece.length;
            }
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
        if (length > 0) {
            file.flushWithResponse(length, false, true, null, null, null, Context.NONE);
        }
        return length;
    }

    private static byte[] md5(byte[] piece) {
        try {
            return MessageDigest.getInstance("MD5").digest(piece);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has MD5", e);
        }
    }

    @Override
    public Renamed rename(String from, String to) {
        return move(from, to, new DataLakeRequestConditions().setIfNoneMatch("*"));
    }

    /** A source that is gone was taken by an earlier try whose answer was lost. */
    @Override
    public void replace(String from, String to) {
        if (move(from, to, new DataLakeRequestConditions()) == Renamed.TARGET_EXISTS) {
            throw Failure.transientFailure("OneLake would not replace " + to + ". Try again.", null);
        }
    }

    /** A clash can be 409 or 412, and a 404 can be about either path, so the source itself is asked. */
    private Renamed move(String from, String to, DataLakeRequestConditions target) {
        try {
            SdkTransport.call(
                    () -> file(from).renameWithResponse(null, url.inWorkspace(to), null, target, null, Context.NONE));
            return Renamed.DONE;
        } catch (AzureErrorException e) {
            if (e.status() != 404 && e.status() != 409 && e.status() != 412) {
                throw e;
            }
            if (folderTag(from).isEmpty()) {
                return Renamed.SOURCE_GONE;
            }
            if (isTaken(e)) {
                return Renamed.TARGET_EXISTS;
            }
            throw Failure.transientFailure(e.getMessage(), null);
        }
    }

    @Override
    public void delete(String path) {
        ifPresent(() -> file(path).deleteWithResponse(null, null, Context.NONE));
    }

    @Override
    public Optional<String> folderTag(String path) {
        return ifPresent(() -> requireNonNullElse(
                direct(HttpMethod.HEAD, path, AzureClient.Idempotency.REPEATABLE)
                        .getHeaderValue(HttpHeaderName.ETAG),
                ""));
    }

    @Override
    public boolean deleteFolder(String path, String tag) {
        try {
            return ifPresent(() -> workspace
                            .getDirectoryClient(url.inWorkspace(path))
                            .deleteWithResponse(
                                    true, new DataLakeRequestConditions().setIfMatch(tag), null, Context.NONE))
                    .isPresent();
        } catch (AzureErrorException e) {
            if (e.status() == 412) {
                return false;
            }
            // Fabric may be reading the folder.
            throw e.status() == 409 ? Failure.transientFailure(e.getMessage(), null) : e;
        }
    }

    private DataLakeFileClient file(String path) {
        return workspace.getFileClient(url.inWorkspace(path));
    }

    private static DataLakePathCreateOptions onlyIfNew() {
        return new DataLakePathCreateOptions()
                .setRequestConditions(new DataLakeRequestConditions().setIfNoneMatch("*"));
    }

    private static boolean isTaken(AzureErrorException error) {
        return error.status() == 412 || (error.status() == 409 && !error.code().endsWith("BeingDeleted"));
    }

    private static <T> Optional<T> ifPresent(Supplier<T> call) {
        try {
            return Optional.of(SdkTransport.call(call));
        } catch (AzureErrorException e) {
            if (e.status() == 404 && !ZONE_MISSING.matcher(e.code()).matches()) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
