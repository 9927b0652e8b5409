package dev.landfall.source.compass;

import dev.landfall.source.Connector;
import dev.landfall.source.Proposal;
import dev.landfall.source.Source;
import dev.landfall.source.http.Caller;
import dev.landfall.source.http.HttpSettings;
import dev.landfall.table.Failure;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One tenant's Compass API, shared by the routes of its connection. */
final class DataLake implements Connector {
    final Caller caller;
    private final Supplier<String> root;

    DataLake(HttpSettings http, Supplier<String> root) {
        this.caller = new Caller(
                http,
                (status, text) -> Optional.ofNullable(
                        switch (status) {
                            case 401, 403 ->
                                "Check the .ionapi file, and that its service account may use Data Fabric.";
                            case 429 -> "The tenant's quota is spent. Run fewer tables at once, or less often.";
                            default -> null;
                        }));
        this.root = root;
    }

    String url(String path) {
        return root.get() + path;
    }

    CompassJob submit(String sql, int pageSize) {
        String id = caller.ask(Caller.Call.sending("POST", url("jobs/"), "text/plain; charset=utf-8", sql))
                .json()
                .path("queryId")
                .asText("");
        if (id.isEmpty()) {
            throw new Failure("Connection '%s' took a query, but gave it no id. Check that it is Compass v2."
                    .formatted(caller.settings().name()));
        }
        return new CompassJob(caller, url("jobs/" + Caller.escape(id) + "/"), pageSize);
    }

    @Override
    public String ping() {
        try {
            caller.send(Caller.Call.get(url("ping"), "*/*")).body().close();
        } catch (IOException e) {
            throw caller.broken(e);
        }
        return "Compass answers";
    }

    @Override
    public List<Proposal> discover(List<Source> routed) {
        throw new Failure("The Data Lake declares no keys, so its routes cannot be proposed. See docs/compass.md.");
    }

    @Override
    public void close() {}
}
