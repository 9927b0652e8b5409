package dev.landfall.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.TableName;
import dev.landfall.data.Times;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.util.Delays;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.azure.AzureClient;
import dev.landfall.util.azure.SignIn;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fabric's REST calls for one mirrored database or Lakehouse. Stopping a mirror is left out on purpose: it cannot be undone. */
public final class FabricApi {
    /** Fabric gives a refresh 15 minutes; one more lets its own answer arrive. */
    private static final Duration LONGEST_OPERATION = Duration.ofMinutes(16);

    private static final Duration LONGEST_OPERATION_POLL = Duration.ofSeconds(20);

    private final AzureClient service;
    /** A refresh may send nothing until it is done. */
    private final AzureClient refreshService;

    private final String origin;
    private final OneLakeUrl url;
    private volatile @Nullable Ids ids;

    record Ids(String workspace, String item) {}

    public FabricApi(FabricSettings settings, SignIn signIn) {
        this.origin = settings.api();
        this.url = settings.url();
        AzureClient.Address address = new AzureClient.Address(
                "Fabric's API",
                origin,
                PrivateLink.tokenScope(origin),
                "Make the identity a Contributor of the workspace, and switch on the tenant setting "
                        + "\"Service principals can call Fabric public APIs\".");
        AzureClient.Limits limits = settings.limits();
        this.service = new AzureClient(address, signIn, limits);
        this.refreshService = new AzureClient(
                address,
                signIn,
                new AzureClient.Limits(
                        Collections.max(List.of(limits.timeout(), LONGEST_OPERATION)), limits.retries()));
    }

    void signIn() {
        service.signIn();
    }

    /** OneLake takes names too, but the API takes only ids. */
    Ids ids() {
        Ids known = ids;
        if (known == null) {
            String workspace = url.workspace().matches(OneLakeUrl.GUID)
                    ? url.workspace()
                    : idOf("workspace", URLDecoder.decode(url.workspace(), UTF_8), "/v1/workspaces");
            String item = url.item().matches(OneLakeUrl.GUID)
                    ? url.item()
                    : idOf(
                            "Lakehouse",
                            url.item().substring(0, url.item().length() - OneLakeUrl.LAKEHOUSE_SUFFIX.length()),
                            "/v1/workspaces/" + workspace + "/lakehouses");
            known = new Ids(workspace, item);
            ids = known;
        }
        return known;
    }

    private String idOf(String what, String name, String listing) {
        return listed(HttpMethod.GET, listing, "value").stream()
                .filter(entry -> entry.path("displayName").asText().equalsIgnoreCase(name))
                .map(entry -> entry.path("id").asText())
                .filter(id -> id.matches(OneLakeUrl.GUID))
                .findFirst()
                .orElseThrow(
                        () -> new Failure("Fabric has no %s '%s' that this identity can see. Check the target's url."
                                .formatted(what, name)));
    }

    private String itemPath() {
        return "/v1/workspaces/%s/%s/%s"
                .formatted(
                        ids().workspace(), url.isLakehouseTables() ? "lakehouses" : "mirroredDatabases", ids().item());
    }

    /** Asked each time: a new item gets its SQL endpoint later, and its name and default schema can change. */
    public FabricItem item() {
        JsonNode json = json(call(HttpMethod.GET, itemPath()));
        JsonNode properties = json.path("properties");
        return new FabricItem(
                json.path("type").asText(),
                json.path("displayName").asText(),
                text(properties.path("defaultSchema")).orElse(null),
                text(properties.at("/sqlEndpointProperties/id")).orElse(null),
                text(properties.at("/sqlEndpointProperties/connectionString"))
                        .map(host -> PrivateLink.sqlHost(origin, host))
                        .orElse(null));
    }

    /** {@code GenericMirror} for an open mirror; empty if the item has no definition. */
    Optional<String> sourceType() {
        JsonNode answer = outcomeOf(call(HttpMethod.POST, itemPath() + "/getDefinition"), "give the item's definition");
        return answer.at("/definition/parts")
                .valueStream()
                .filter(part -> part.path("path").asText().equalsIgnoreCase("mirroring.json"))
                .map(part ->
                        json(Base64.getMimeDecoder().decode(part.path("payload").asText())))
                .flatMap(mirroring -> text(mirroring.at("/properties/source/type")).stream())
                .findFirst();
    }

    /** Returns once the SQL endpoint shows all that Fabric has applied to these tables. */
    public void refreshSqlEndpoint(List<TableName> tables) {
        FabricItem item = item();
        String id = Optional.ofNullable(item.sqlEndpointId())
                .orElseThrow(() -> Failure.transientFailure(
                        "'%s' has no SQL endpoint yet. Try again, or set refresh: false.".formatted(item.name()),
                        null));
        String path = "/v1/workspaces/" + ids().workspace() + "/sqlEndpoints/" + URLEncoder.encode(id, UTF_8)
                + "/refreshMetadata";
        JsonNode answer = outcomeOf(
                refreshService.send(request(HttpMethod.POST, path), AzureClient.Idempotency.REPEATABLE),
                "refresh the SQL endpoint");
        for (JsonNode table : answer.isArray() ? answer : answer.path("value")) {
            String name = table.path("tableName").asText();
            if (table.path("status").asText().equals("Failure")
                    && tables.stream().anyMatch(input -> item.mayList(input, name))) {
                throw new Failure(
                        "The SQL endpoint could not refresh %s (%s), so the step would read old rows. Look at it in Fabric."
                                .formatted(name, error(table).orElse("no reason")));
            }
        }
    }

    /** Follows a long-running operation by its id. Its Location may name another host, which gets no token. */
    private JsonNode outcomeOf(HttpResponse accepted, String purpose) {
        if (accepted.getStatusCode() != 202) {
            return json(accepted);
        }
        String location = String.valueOf(accepted.getHeaderValue(HttpHeaderName.LOCATION));
        String id = requireNonNullElse(
                accepted.getHeaderValue(HttpHeaderName.fromString("x-ms-operation-id")),
                location.substring(location.lastIndexOf('/') + 1));
        String operation = "/v1/operations/" + URLEncoder.encode(id, UTF_8);
        Instant deadline = Instant.now().plus(LONGEST_OPERATION);
        for (HttpResponse last = accepted; Instant.now().isBefore(deadline); ) {
            Delays.of(Collections.min(
                    List.of(AzureClient.retryAfter(last).orElse(Duration.ofSeconds(1)), LONGEST_OPERATION_POLL)));
            last = call(HttpMethod.GET, operation);
            JsonNode state = json(last);
            String status = state.path("status").asText();
            if (status.equals("Succeeded")) {
                return json(call(HttpMethod.GET, operation + "/result"));
            }
            if (status.equals("Failed")) {
                throw new Failure("Fabric could not %s (%s). Try again."
                        .formatted(purpose, error(state).orElse("no reason")));
            }
        }
        throw Failure.transientFailure(
                "Fabric did not %s within %d minutes. Try again.".formatted(purpose, LONGEST_OPERATION.toMinutes()),
                null);
    }

    public MirrorReport report() {
        JsonNode database = json(call(HttpMethod.POST, itemPath() + "/getMirroringStatus"));
        String status = text(database.path("status")).orElseThrow(FabricApi::notUnderstood);
        return new MirrorReport(
                status,
                error(database).orElse(null),
                requireNonNullElse(item().defaultSchema(), TableName.DEFAULT_SCHEMA),
                status.equals("Running") ? tables() : Map.of());
    }

    private Map<String, TableReport> tables() {
        Map<String, TableReport> tables = new HashMap<>();
        for (JsonNode table : listed(HttpMethod.POST, itemPath() + "/getTablesMirroringStatus", "data")) {
            tables.put(
                    MirrorReport.key(
                            table.path("sourceSchemaName").asText(""),
                            table.path("sourceTableName").asText()),
                    new TableReport(
                            table.path("status").asText(),
                            error(table).orElse(null),
                            table.at("/metrics/processedRows").asLong(),
                            time(table.at("/metrics/lastSyncDateTime")).orElse(null)));
        }
        return tables;
    }

    /** The entries of every page. */
    private List<JsonNode> listed(HttpMethod method, String path, String member) {
        List<JsonNode> entries = new ArrayList<>();
        Set<String> followed = new HashSet<>();
        for (String query = ""; followed.add(query); ) {
            JsonNode page = json(call(method, path + query));
            page.path(member).forEach(entries::add);
            Optional<String> next = nextQuery(page);
            if (next.isEmpty()) {
                return entries;
            }
            query = next.get();
        }
        throw notUnderstood();
    }

    /** Only the URI's query, since it may name another host. A token may come percent-encoded already. */
    private static Optional<String> nextQuery(JsonNode page) {
        return text(page.path("continuationUri"))
                .filter(uri -> uri.contains("?"))
                .map(uri -> uri.substring(uri.indexOf('?')))
                .or(() -> text(page.path("continuationToken"))
                        .map(token -> "?continuationToken="
                                + URLEncoder.encode(token, UTF_8).replaceAll("%25(\\p{XDigit}{2})", "%$1")));
    }

    void startMirroring() {
        service.send(request(HttpMethod.POST, itemPath() + "/startMirroring"), AzureClient.Idempotency.AT_MOST_ONCE);
    }

    /** For a call that starts something. */
    HttpResponse post(String path, JsonNode body) {
        return service.send(
                request(HttpMethod.POST, path)
                        .setHeader(HttpHeaderName.CONTENT_TYPE, "application/json")
                        .setBody(Json.bytes(body)),
                AzureClient.Idempotency.AT_MOST_ONCE);
    }

    HttpResponse call(HttpMethod method, String path) {
        return service.send(request(method, path), AzureClient.Idempotency.REPEATABLE);
    }

    private HttpRequest request(HttpMethod method, String path) {
        return new HttpRequest(method, origin + path);
    }

    static JsonNode json(HttpResponse response) {
        return json(response.getBodyAsBinaryData().toBytes());
    }

    private static JsonNode json(byte[] content) {
        try {
            return Json.MAPPER.readTree(content);
        } catch (IOException e) {
            throw notUnderstood();
        }
    }

    private static Failure notUnderstood() {
        return new Failure(
                "Fabric's API gave an answer that makes no sense. Check landfall.target.fabric-api, and any proxy.");
    }

    private static Optional<String> text(JsonNode value) {
        return Optional.of(value.asText("")).filter(text -> !text.isBlank());
    }

    /** A healthy item may have an error object with empty members. */
    private static Optional<String> error(JsonNode item) {
        JsonNode error = item.path("error");
        return Stream.of(error, error.path("errorCode"), error.path("message"))
                .flatMap(part -> text(part).stream())
                .reduce((code, message) -> code + ": " + message);
    }

    /** Year 1 stands for never. */
    private static Optional<Instant> time(JsonNode value) {
        return text(value)
                .flatMap(Times::parseAsUtc)
                .filter(time -> time.getYear() > 1)
                .map(time -> time.toInstant(ZoneOffset.UTC));
    }
}
