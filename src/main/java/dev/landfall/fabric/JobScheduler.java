package dev.landfall.fabric;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpResponse;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.JobPoller;
import dev.landfall.util.Json;
import dev.landfall.util.azure.AzureClient;
import dev.landfall.util.azure.AzureErrorException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Runs one job through Fabric's Job Scheduler API. */
public final class JobScheduler {
    /** How long Fabric may have no record of a run that it has accepted. */
    private static final Duration LONGEST_UNKNOWN = Duration.ofMinutes(5);

    private static final String NO_STATE_YET = "No notebook execution state found";

    private final FabricApi api;
    private final FabricJob job;
    private final String itemPath;

    JobScheduler(FabricApi api, String ownWorkspace, FabricJob job) {
        this.api = api;
        this.job = job;
        this.itemPath =
                "/v1/workspaces/%s/items/%s".formatted(requireNonNullElse(job.workspace(), ownWorkspace), job.item());
    }

    /** The item's name. */
    public String check() {
        JsonNode item = asking(() -> FabricApi.json(api.call(HttpMethod.GET, itemPath)));
        String type = item.path("type").asText();
        if (!type.equals(job.type() == FabricJob.Type.NOTEBOOK ? "Notebook" : "DataPipeline")) {
            throw new Failure("The %s is a %s. Check its id.".formatted(job, type));
        }
        return item.path("displayName").asText();
    }

    /** Returns when the job has completed. No failure here is transient, since another try would start it twice. */
    public void run(UnaryOperator<String> values, Cancellation cancellation) {
        HttpResponse accepted =
                asking(() -> api.post(itemPath + "/jobs/instances?jobType=" + job.type().inApi, payload(values)));
        // Only its id is taken from the Location, which may name another host.
        String id = String.valueOf(accepted.getHeaderValue(HttpHeaderName.LOCATION))
                .replaceFirst("\\?.*", "")
                .replaceFirst(".*/", "");
        if (!id.matches(OneLakeUrl.GUID)) {
            throw new Failure("Fabric took the %s, but did not say which run it is. Look for it in the Monitor hub."
                    .formatted(job));
        }
        String instance = itemPath + "/jobs/instances/" + id;
        Instant knownBy = Instant.now().plus(Collections.min(List.of(LONGEST_UNKNOWN, job.timeout())));
        JsonNode end = asking(() -> JobPoller.await(
                () -> endOf(instance, Instant.now().isBefore(knownBy)),
                new JobPoller.Limits(
                        "The " + job,
                        job.timeout(),
                        "timeout",
                        AzureClient.retryAfter(accepted).orElse(Duration.ZERO)),
                cancellation,
                () -> api.call(HttpMethod.POST, instance + "/cancel")));
        String status = end.path("status").asText();
        if (!status.equals("Completed")) {
            String reason = end.at("/failureReason/message")
                    .asText("")
                    .lines()
                    .findFirst()
                    .orElse("");
            throw new Failure("The %s ended as %s%s. See run %s in the Monitor hub."
                    .formatted(job, status, reason.isEmpty() ? "" : " (" + reason + ")", id));
        }
    }

    /** Empty while the run goes on. Fabric can answer for a new run with a 404, or even call it failed. */
    private Optional<JsonNode> endOf(String instance, boolean isNew) {
        try {
            JsonNode state = FabricApi.json(api.call(HttpMethod.GET, instance));
            boolean goesOn = state.path("status").asText().matches("NotStarted|InProgress")
                    || (isNew && state.at("/failureReason/message").asText().contains(NO_STATE_YET));
            return goesOn ? Optional.empty() : Optional.of(state);
        } catch (AzureErrorException e) {
            if (isNew && (e.status() == 404 || e.getMessage().contains(NO_STATE_YET))) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private ObjectNode payload(UnaryOperator<String> values) {
        ObjectNode payload = Json.MAPPER.createObjectNode();
        if (job.type() == FabricJob.Type.TABLE_MAINTENANCE) {
            ObjectNode data = payload.putObject("executionData");
            job.parameters().forEach(data::put);
            data.putObject("optimizeSettings").put("vOrder", true);
            return payload;
        }
        job.parameters().forEach((name, text) -> {
            ObjectNode parameters = payload.withObject("/executionData/parameters");
            if (job.type() == FabricJob.Type.NOTEBOOK) {
                parameters.putObject(name).put("value", values.apply(text)).put("type", "string");
            } else {
                parameters.put(name, values.apply(text));
            }
        });
        return payload;
    }

    private <T> T asking(Supplier<T> call) {
        try {
            return call.get();
        } catch (Failure e) {
            if (e instanceof AzureErrorException refusal && refusal.status() == 404) {
                throw new Failure(
                        "Fabric has no %s that this identity can see. Check its id, and workspace.".formatted(job), e);
            }
            throw e.isTransient() ? new Failure(e.getMessage(), e) : e;
        }
    }
}
