package dev.landfall.source.compass;

import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.Connector;
import dev.landfall.source.Source;
import dev.landfall.source.http.HttpSettings;
import dev.landfall.source.http.Login;
import dev.landfall.source.job.JobKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Tables in Infor's Data Lake, such as M3's, through the Compass v2 API. */
public final class CompassKind extends JobKind {
    public CompassKind() {
        super(
                "compass",
                "table",
                List.of("ionapi", "ionapi-file"),
                RouteOption.sql("query", "A SELECT, in place of table."),
                RouteOption.sql("where", "A SQL condition."));
    }

    @Override
    protected Supplier<Connector> connector(HttpSettings http, ConnectionBlock block) {
        Optional<IonApi> file = block.secret("ionapi").map(IonApi::new);
        if (file.isEmpty() && http.url().isEmpty()) {
            block.problem(
                    "ionapi-file",
                    "A compass connection needs ionapi-file, which Infor OS gives for a backend service.");
        }
        if (file.isPresent() && !(http.login() instanceof Login.Anonymous)) {
            block.problem("auth", "The .ionapi file has the sign-in. Remove auth and username.");
        }
        return () -> new CompassConnector(
                file.map(known -> http.with(known.login())).orElse(http),
                () -> http.url().isEmpty() ? file.orElseThrow().compassUrl() : http.url());
    }

    @Override
    protected Source source(Options options, JobLimits limits) {
        if (!options.has("keys")) {
            options.problem("keys", "The Data Lake declares no keys. Add keys.");
        }
        CompassSource source = new CompassSource(
                options.text("table").orElse(null),
                options.text("query").orElse(null),
                options.text("where").orElse(null),
                options.text("deletedFlag").orElse(null),
                limits);
        if (source.query() != null && !limits.snapshot() && !options.has("watermarkColumn")) {
            options.problem("query", "A query has no watermark of its own. Add a watermarkColumn, or snapshot: true.");
        }
        return source;
    }
}
