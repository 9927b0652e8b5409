package dev.landfall.source.salesforce;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.source.http.ApiClient;
import dev.landfall.source.http.Counts;
import dev.landfall.source.http.ResponseBodies;
import dev.landfall.source.job.Job;
import dev.landfall.util.Failure;
import dev.landfall.util.http.Response;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One Bulk API 2.0 query. */
record BulkJob(ApiClient api, String url, int pageSize) implements Job {
    @Override
    public Optional<Long> poll() {
        JsonNode job = api.get(url).json();
        String state = job.path("state").asText();
        JsonNode rows = job.path("numberRecordsProcessed");
        if (state.equals("Failed") || state.equals("Aborted")) {
            String reason = ResponseBodies.errorText(job.path("errorMessage").asText(""));
            throw new Failure("The job on connection '%s' ended as %s%s. Check the route's select and where."
                    .formatted(api.name(), state, reason));
        } else if (state.equals("JobComplete") && !rows.isIntegralNumber()) {
            throw new Failure(
                    "The job on connection '%s' gave no count, so its result cannot be checked. Please report this."
                            .formatted(api.name()));
        }
        return state.equals("JobComplete") ? Optional.of(rows.asLong()) : Optional.empty();
    }

    /** Salesforce takes the method from the query, which also passes a proxy that refuses PATCH. */
    @Override
    public void cancel() {
        api.ask(ApiClient.Call.sending(
                "POST", url + "?_HttpMethod=PATCH", "application/json", "{\"state\":\"Aborted\"}"));
    }

    /** The last page's locator is the text {@code null}. */
    @Override
    public Optional<Response> page(@Nullable Response previous, long read, long total) {
        Optional<String> locator = previous == null
                ? Optional.of("")
                : previous.header("Sforce-Locator")
                        .filter(text -> !text.equals("null") && !text.isEmpty())
                        .map(text -> "&locator=" + ApiClient.escape(text));
        return locator.map(
                more -> api.send(ApiClient.Call.get(url + "/results?maxRecords=" + pageSize + more, "text/csv")));
    }

    @Override
    public Optional<Long> rowsIn(Response page) {
        return page.header("Sforce-NumberOfRecords").flatMap(Counts::parse);
    }
}
