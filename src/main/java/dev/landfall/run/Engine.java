package dev.landfall.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.alert.Alert;
import dev.landfall.alert.Delivery;
import dev.landfall.config.Config;
import dev.landfall.config.Settings;
import dev.landfall.fabric.Fabric;
import dev.landfall.source.Connector;
import dev.landfall.table.Failure;
import dev.landfall.table.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.direct.DirectComponent;
import org.apache.camel.model.errorhandler.NoErrorHandlerDefinition;
import org.apache.camel.processor.aggregate.UseOriginalAggregationStrategy;
import org.apache.camel.spi.Registry;

/** A config's routes, loaded into a started Camel context and ready to run tables. */
public final class Engine implements AutoCloseable {
    private final Settings settings;
    private final Destination destination;
    private final Map<String, Connector> connectors = new TreeMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ProducerTemplate producer;
    private volatile boolean cancelled;

    public Engine(Config config, Destination destination, CamelContext camel) {
        this.settings = config.settings();
        this.destination = destination;
        settings.connections().forEach((name, connection) -> connectors.put(name, connection.newConnector()));
        Passes passes = new Passes(settings, destination, connectors, () -> cancelled);

        camel.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerDefinition());
        // Otherwise a misspelt direct: address waits half a minute for a route that never comes.
        camel.getComponent("direct", DirectComponent.class).setBlock(false);
        camel.getGlobalOptions().put(Exchange.LOG_EIP_NAME, "dev.landfall.route");
        Registry beans = camel.getRegistry();
        beans.bind("passes", passes);
        beans.bind("alerts", new Alerts(settings));
        beans.bind("reseeds", new Reseeds(destination.zone(), settings.target(), passes::stopIfCancelled));
        beans.bind("threads", threads);
        beans.bind("mayRetry", (Predicate) passes::mayRetry);
        beans.bind("keepOriginal", new UseOriginalAggregationStrategy(false));

        RouteLoader loader = new RouteLoader(camel);
        loader.loadBuiltIn();
        config.routes().forEach(loader::load);
        this.producer = camel.createProducerTemplate();
    }

    public Report run(Run run) {
        Throwable error = producer.send(
                        "direct:run", exchange -> exchange.getMessage().setBody(run))
                .getException();
        List<Outcome> outcomes =
                run.tables().stream().map(table -> table.outcome(error)).toList();
        List<String> warnings = new ArrayList<>(run.deliveries().stream()
                .flatMap(delivery -> delivery.problem().stream())
                .distinct()
                .toList());
        destination.fabric().flatMap(Fabric::warning).map(Secret::redact).ifPresent(warnings::add);
        if (run.mode == Mode.LAND) {
            try {
                new StatusFile(destination.zone(), settings.pipeline()).add(run, outcomes);
            } catch (Failure e) {
                warnings.add("The run is not in the status file. " + Secret.redact(e.getMessage()));
            }
        }
        return new Report(run.id(), run.began(), outcomes, warnings);
    }

    /** Posts a card, and says what went wrong if anything did. */
    public Optional<String> testAlert(Secret webhook) {
        Delivery delivery = new Delivery(
                webhook,
                new Alert(settings.pipeline(), "A test table", "This is a test. Nothing has failed.", "none", "none"));
        producer.send("direct:teams", exchange -> exchange.setProperty(Delivery.PROPERTY, delivery));
        return delivery.problem();
    }

    public Connector connector(String connection) {
        return requireNonNull(connectors.get(connection));
    }

    /** Makes running tables stop at their next batch, and give up their claims. */
    public void cancel() {
        cancelled = true;
    }

    @Override
    public void close() {
        threads.shutdown();
        connectors.values().forEach(Connector::close);
    }
}
