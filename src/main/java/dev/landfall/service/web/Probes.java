package dev.landfall.service.web;

import dev.landfall.service.Server;
import dev.landfall.service.TableView;
import io.smallrye.health.api.HealthGroup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.health.Startup;

/** The health checks. Only {@code tables} depends on anything outside the process, since a restart mends no source. */
@Singleton
final class Probes {
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

    private final ServerHost serving;

    Probes(ServerHost serving) {
        this.serving = serving;
    }

    @Produces
    @Singleton
    @Startup
    HealthCheck started() {
        return () -> HealthCheckResponse.named("routes loaded")
                .status(serving.server().isPresent())
                .build();
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck ready() {
        return () -> HealthCheckResponse.named("tables scheduled")
                .status(serving.server().filter(Server::isReady).isPresent())
                .build();
    }

    @Produces
    @Singleton
    @Liveness
    HealthCheck live() {
        return () -> HealthCheckResponse.named("not stuck")
                .status(!isDeadlocked()
                        && serving.server()
                                .filter(server -> server.silence().compareTo(LONGEST_SILENCE) > 0)
                                .isEmpty())
                .build();
    }

    /** Without a deadlock the JVM answers null. A native binary cannot tell, and answers with no threads. */
    private static boolean isDeadlocked() {
        long[] threads = ManagementFactory.getThreadMXBean().findDeadlockedThreads();
        return threads != null && threads.length > 0;
    }

    @Produces
    @Singleton
    @HealthGroup("tables")
    HealthCheck tables() {
        return () -> {
            Optional<Server> server = serving.server().filter(Server::isReady);
            List<TableView> down = server.stream()
                    .flatMap(known -> known.tables().stream())
                    .filter(table -> table.state().isDown())
                    .toList();
            HealthCheckResponseBuilder response =
                    HealthCheckResponse.named("tables").status(server.isPresent() && down.isEmpty());
            down.forEach(table -> response.withData(table.id(), table.state() + ": " + table.problem()));
            return response.build();
        };
    }
}
