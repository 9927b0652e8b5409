package dev.landfall.service.web;

import dev.landfall.engine.Engine;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Shard;
import dev.landfall.service.Server;
import dev.landfall.target.Targets;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.Unremovable;
import io.quarkus.scheduler.Scheduler;
import io.quarkus.vertx.http.HttpServer;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Where the command line hands a config to Quarkus' scheduler, metrics and HTTP server. */
@Singleton
@Unremovable
public final class ServerHost {
    private final Instance<Scheduler> scheduler;
    private final Instance<MeterRegistry> registry;
    private final Instance<HttpServer> http;
    private volatile @Nullable Server server;

    ServerHost(Instance<Scheduler> scheduler, Instance<MeterRegistry> registry, Instance<HttpServer> http) {
        this.scheduler = scheduler;
        this.registry = registry;
        this.http = http;
    }

    void route(@Observes Router router) {
        new StatusRoutes(this::server).mount(router);
    }

    /** Returns when the engine has been cancelled. */
    public void serve(Engine engine, Pipeline config, Targets targets, Shard shard) {
        server = new Server(engine, config, targets, shard, scheduler.get(), registry.get());
        Logger.getLogger("dev.landfall.run")
                .infof(
                        "Landing in %s. The status page is at http://localhost:%d/",
                        targets.main().location(), http.get().getPort());
        server.serve(config);
    }

    /** Empty while the routes are being loaded. */
    Optional<Server> server() {
        return Optional.ofNullable(server);
    }
}
