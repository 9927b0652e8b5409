package dev.landfall.support.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.util.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Job Scheduler API, for one notebook, one pipeline and the Lakehouse's table maintenance. */
public final class Jobs {
    public static final String NOTEBOOK = "cccccccc-0000-0000-0000-000000000003";
    public static final String PIPELINE = "dddddddd-0000-0000-0000-000000000004";
    private static final String NO_STATE = "No notebook execution state found in database for the runId";
    private static final Pattern PATH =
            Pattern.compile("/v1/workspaces/[\\w-]+/items/([\\w-]+)(/jobs/instances(/[\\w-]+(/cancel)?)?)?");

    /** Each start, as its type and its body. */
    public final List<String> started = new CopyOnWriteArrayList<>();

    public volatile String endsAs = "Completed";
    /** How many polls come before Fabric has a record of the run. */
    public volatile int pollsWithoutState;

    public volatile boolean noStateIs404;
    private int poller;

    Answer handle(Call request) throws IOException {
        Matcher path = PATH.matcher(request.path());
        assertThat(path.matches()).isTrue();
        boolean notebook = path.group(1).equals(NOTEBOOK);
        boolean lakehouse = path.group(1).equals(SimulatedFabric.LAKEHOUSE);
        if (!notebook && !lakehouse && !path.group(1).equals(PIPELINE)) {
            return Answer.json(404, Map.of("errorCode", "ItemNotFound"));
        } else if (path.group(2) == null) {
            return Answer.json(200, Map.of("type", notebook ? "Notebook" : "DataPipeline", "displayName", "Refine"));
        } else if (path.group(3) == null) {
            assertThat(request.query())
                    .containsEntry("jobType", notebook ? "RunNotebook" : lakehouse ? "TableMaintenance" : "Pipeline");
            started.add(request.query().get("jobType") + " " + Json.MAPPER.readTree(request.body()));
            poller = 0;
            return Answer.of(202)
                    .with("Retry-After", "0")
                    .with("Location", "https://elsewhere.invalid" + request.path() + "/" + UUID.randomUUID());
        } else if (path.group(4) != null) {
            return Answer.of(202);
        }
        if (pollsWithoutState > 0) {
            pollsWithoutState--;
            return noStateIs404
                    ? Answer.json(404, Map.of("errorCode", "ItemNotFound", "message", NO_STATE))
                    : instance("Failed", NO_STATE);
        }
        String status = poller++ == 0 ? "NotStarted" : endsAs;
        return instance(status, status.equals("Failed") ? "Cell 3 raised\nTraceback" : null);
    }

    private static Answer instance(String status, String failure) {
        ObjectNode instance =
                Json.MAPPER.createObjectNode().put("status", status).putNull("failureReason");
        if (failure != null) {
            instance.putObject("failureReason")
                    .put("errorCode", "JobInstanceStatusFailed")
                    .put("message", failure);
        }
        return Answer.json(200, instance);
    }
}
