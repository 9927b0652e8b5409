package dev.landfall.storage.folder;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.policy.AddHeadersPolicy;
import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import dev.landfall.util.azure.AzureHttpClient;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A folder of blobs. Each is downloaded as the version that was listed, or not at all. */
public final class BlobFolder implements SourceFolder {
    /** The SDK would ask for its newest version, which some regions and emulators refuse for months. */
    private static final BlobServiceVersion VERSION = BlobServiceVersion.V2021_06_08;

    private static final Duration FIRST_DELAY = Duration.ofMillis(500);
    private static final Duration LONGEST_DELAY = Duration.ofSeconds(30);

    private record Client(String secret, BlobContainerClient container) {}

    private final String connection;
    private final BlobAddress address;
    private final BlobLogin login;
    private final Duration timeout;
    private final int retries;
    private @Nullable HttpClient http;
    private @Nullable Client client;

    public BlobFolder(String connection, BlobAddress address, BlobLogin login, Duration timeout, int retries) {
        this.connection = connection;
        this.address = address;
        this.login = login;
        this.timeout = timeout;
        this.retries = retries;
    }

    @Override
    public String location() {
        return address.toString();
    }

    @Override
    public void list(Glob include, Consumer<ListedFile> files) {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(address.prefix() + include.folder())
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        try {
            BlobContainerClient container = container();
            PagedIterable<BlobItem> blobs = include.recurses()
                    ? container.listBlobs(options, null)
                    : container.listBlobsByHierarchy("/", options, null);
            for (PagedResponse<BlobItem> page : blobs.iterableByPage()) {
                page.getValue().stream()
                        .filter(blob -> !isFolder(blob))
                        .map(this::describe)
                        .forEach(files);
            }
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    private static boolean isFolder(BlobItem blob) {
        return Objects.equals(blob.isPrefix(), true)
                || blob.getName().endsWith("/")
                || (blob.getMetadata() != null
                        && blob.getMetadata().keySet().stream().anyMatch("hdi_isfolder"::equalsIgnoreCase));
    }

    private ListedFile describe(BlobItem blob) {
        BlobItemProperties facts = blob.getProperties();
        String name = blob.getName().substring(address.prefix().length());
        Instant modified = facts.getLastModified().toInstant();
        return new ListedFile(name, ListedFile.tagOf(facts.getETag()), facts.getContentLength(), modified, null);
    }

    /** The client resumes a broken download only if the blob is still the one that it began with. */
    @Override
    public Optional<Path> fetch(ListedFile file, TempFolder temp) {
        Path copy = temp.newFile();
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(copy))) {
            DownloadRetryOptions resume = new DownloadRetryOptions().setMaxRetryRequests(retries + 1);
            String etag = container()
                    .getBlobClient(address.prefix() + file.name())
                    .downloadStreamWithResponse(
                            out, null, resume, new BlobRequestConditions(), false, null, Context.NONE)
                    .getDeserializedHeaders()
                    .getETag();
            out.flush();
            if (ListedFile.tagOf(etag) != file.tag()) {
                return Optional.empty();
            }
            file.requireWhole(copy);
            return Optional.of(copy);
        } catch (IOException e) {
            throw TempFolder.failure(e);
        } catch (RuntimeException e) {
            int status = Failure.find(e, BlobStorageException.class)
                    .map(BlobStorageException::getStatusCode)
                    .orElse(0);
            if (status == 404 || status == 412) {
                return Optional.empty();
            }
            throw explain(e);
        }
    }

    @Override
    public boolean hasStayed(ListedFile file) {
        return true;
    }

    /** A new client whenever the secret has been rotated or the token renewed. */
    private synchronized BlobContainerClient container() {
        String secret = login.secret().reveal().strip();
        if (client == null || !client.secret.equals(secret)) {
            if (http == null) {
                http = new AzureHttpClient(timeout);
            }
            RequestRetryOptions retry = new RequestRetryOptions(
                    RetryPolicyType.EXPONENTIAL, retries + 1, null, FIRST_DELAY, LONGEST_DELAY, null);
            BlobServiceClientBuilder builder = new BlobServiceClientBuilder()
                    .endpoint(address.endpoint())
                    .serviceVersion(VERSION)
                    .httpClient(http)
                    .retryOptions(retry);
            switch (login.kind()) {
                case SHARED_KEY -> builder.credential(new StorageSharedKeyCredential(address.account(), secret));
                case SAS -> builder.sasToken(secret);
                case TOKEN ->
                    builder.addPolicy(new AddHeadersPolicy(
                            new HttpHeaders().set(HttpHeaderName.AUTHORIZATION, "Bearer " + secret)));
            }
            client = new Client(secret, builder.buildClient().getBlobContainerClient(address.container()));
        }
        return client.container;
    }

    /** Only the status and the code: the service's own text can quote what was signed. The SDK has done the retries. */
    private Failure explain(RuntimeException error) {
        String setting = "landfall.connections." + connection;
        BlobStorageException refused =
                Failure.find(error, BlobStorageException.class).orElse(null);
        if (refused == null) {
            String reason = AzureHttpClient.reason(error).replaceAll("\\?\\S+", "");
            String unsigned =
                    "Connection '%s' cannot sign its request. Check the key in %s.auth.".formatted(connection, setting);
            String silent = "No answer from %s: %s. Check %s.url, and the network.".formatted(address, reason, setting);
            return Failure.in(error)
                    .orElseGet(() -> Failure.root(error) instanceof IllegalArgumentException
                            ? new Failure(unsigned)
                            : Failure.transientFailure(silent, null).retriesUsedUp());
        }
        int status = refused.getStatusCode();
        String remedy = switch (status) {
            case 401, 403 -> "Check " + setting + ".auth, and that it may list and read.";
            case 400, 404 -> "Check " + setting + ".url.";
            default -> "Try again later.";
        };
        String message = "%s answered %d %s. %s"
                .formatted(address, status, Objects.toString(refused.getErrorCode(), ""), remedy);
        return status == 429 || status >= 500
                ? Failure.transientFailure(message, null).retriesUsedUp()
                : new Failure(message);
    }
}
