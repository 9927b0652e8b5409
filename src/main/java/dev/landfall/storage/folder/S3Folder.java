package dev.landfall.storage.folder;

import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import dev.landfall.util.TempFolder;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.paginators.ListObjectsV2Iterable;

/** A folder in an S3 bucket. It signs only with the key that it was given, and never looks for another. */
public final class S3Folder implements SourceFolder {

    /** {@code prefix} is empty or ends in a slash. Without an {@code endpoint}, the bucket is at AWS. */
    public record Address(
            String bucket,
            String prefix,
            String region,
            @Nullable URI endpoint) {}

    public record Login(
            String accessKey, Secret secretKey, @Nullable Secret sessionToken) {

        /** Asked for each request, so that a rotated file takes effect. */
        private AwsCredentials credentials() {
            String secret = secretKey.reveal().strip();
            return sessionToken == null
                    ? AwsBasicCredentials.create(accessKey, secret)
                    : AwsSessionCredentials.create(
                            accessKey, secret, sessionToken.reveal().strip());
        }
    }

    private final String connection;
    private final Address address;
    private final Login login;
    private final Duration timeout;
    private final int retries;
    private @Nullable S3Client client;

    public S3Folder(String connection, Address address, Login login, Duration timeout, int retries) {
        this.connection = connection;
        this.address = address;
        this.login = login;
        this.timeout = timeout;
        this.retries = retries;
    }

    @Override
    public String location() {
        return "s3://" + address.bucket + "/" + address.prefix;
    }

    @Override
    public void list(Glob include, Consumer<ListedFile> files) {
        try {
            ListObjectsV2Iterable pages = client().listObjectsV2Paginator(request -> request.bucket(address.bucket)
                    .prefix(address.prefix + include.folder())
                    .delimiter(include.recurses() ? null : "/")
                    // XML cannot hold every character that a key can.
                    .encodingType(EncodingType.URL));
            for (ListObjectsV2Response page : pages) {
                if (Objects.equals(page.isTruncated(), true) && page.nextContinuationToken() == null) {
                    throw new Failure(
                            "%s cut its listing short, and gave no way to go on. Check that the endpoint supports ListObjectsV2."
                                    .formatted(location()));
                }
                page.contents().stream()
                        .filter(object -> !object.key().endsWith("/"))
                        .map(this::describe)
                        .forEach(files);
            }
        } catch (SdkException e) {
            throw explain(e);
        }
    }

    private ListedFile describe(S3Object object) {
        return new ListedFile(
                object.key().substring(address.prefix.length()),
                ListedFile.tagOf(object.eTag()),
                object.size(),
                object.lastModified(),
                null);
    }

    @Override
    public Optional<Path> fetch(ListedFile file, TempFolder temp) {
        Path copy = temp.newFile();
        try {
            GetObjectResponse got = client().getObject(
                            request -> request.bucket(address.bucket).key(address.prefix + file.name()), copy);
            if (ListedFile.tagOf(got.eTag()) != file.tag()) {
                return Optional.empty();
            }
            file.requireWhole(copy);
            return Optional.of(copy);
        } catch (NoSuchKeyException e) {
            return Optional.empty();
        } catch (SdkException e) {
            throw explain(e);
        }
    }

    @Override
    public boolean hasStayed(ListedFile file) {
        return true;
    }

    private synchronized S3Client client() {
        if (client == null) {
            client = S3Client.builder()
                    .credentialsProvider((AwsCredentialsProvider) login::credentials)
                    .region(Region.of(address.region))
                    // Left to the environment, the mode could be one that asks the machine's metadata service.
                    .defaultsMode(DefaultsMode.LEGACY)
                    .endpointOverride(address.endpoint)
                    .forcePathStyle(address.endpoint != null)
                    .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                    .httpClientBuilder(Apache5HttpClient.builder()
                            .socketTimeout(timeout)
                            .connectionTimeout(timeout)
                            .maxConnections(256))
                    .overrideConfiguration(settings -> settings.defaultProfileFile(
                                    ProfileFile.aggregator().build())
                            .retryStrategy(strategy -> strategy.maxAttempts(retries + 1)))
                    .build();
        }
        return client;
    }

    /** Only the status and the code: the service's own text can quote what was signed. The SDK has done the retries. */
    private Failure explain(SdkException error) {
        String setting = "landfall.connections." + connection;
        if (!(error instanceof S3Exception refused)) {
            return Failure.in(error)
                    .orElseGet(() -> Failure.transientFailure(
                                    "No answer from %s: %s. Check %s.endpoint, and the network."
                                            .formatted(
                                                    location(),
                                                    Failure.root(error).getMessage(),
                                                    setting),
                                    null)
                            .retriesUsedUp());
        }
        int status = refused.statusCode();
        String remedy = switch (status) {
            case 401, 403 -> "Check access-key and secret-key in " + setting + ", and that they may list and read.";
            case 301, 307, 400, 404 -> "Check url, region and endpoint in " + setting + ".";
            default -> "Try again later.";
        };
        String message = "%s answered %d %s. %s"
                .formatted(
                        location(),
                        status,
                        Objects.toString(refused.awsErrorDetails().errorCode(), ""),
                        remedy);
        return status == 429 || status >= 500
                ? Failure.transientFailure(message, null).retriesUsedUp()
                : new Failure(message);
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
            client = null;
        }
    }
}
