package dev.landfall.run;

import dev.landfall.alert.Alert;
import dev.landfall.alert.Delivery;
import dev.landfall.config.Settings;
import dev.landfall.table.Secret;
import java.util.List;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** What the {@code dead-letter} and {@code teams} routes call. */
public final class Alerts {
    /** Teams takes 25 posts in five minutes. A database that is down fails every table, and must not use them up. */
    private static final int MOST_CARDS = 10;

    private final String pipeline;
    private final @Nullable Secret webhook;

    Alerts(Settings settings) {
        this.pipeline = settings.pipeline();
        this.webhook = settings.teamsWebhook();
    }

    public void prepare(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        Run run = table.run;
        Throwable error = exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        table.failed(error);
        if (run.mode != Mode.LAND || table.isMerelyHeld(error)) {
            return;
        }
        String id = table.spec.id();
        synchronized (this) {
            if (run.deliveries().size() < MOST_CARDS) {
                post(exchange, run, new Alert(pipeline, id, Outcome.explain(error, id), table.window(), run.id()));
            } else {
                run.unannounced().add(id);
            }
        }
    }

    /** One card for the failures that got none of their own. */
    public void prepareSummary(Exchange exchange) {
        Run run = exchange.getProperty("Run", Run.class);
        List<String> tables = run.unannounced();
        if (!tables.isEmpty()) {
            String error = "See landfall status for the causes. Tables: " + String.join(", ", tables);
            post(exchange, run, new Alert(pipeline, tables.size() + " more tables", error, "various", run.id()));
        }
    }

    private void post(Exchange exchange, Run run, Alert alert) {
        if (webhook != null) {
            Delivery delivery = new Delivery(webhook, alert);
            run.deliveries().add(delivery);
            exchange.setProperty(Delivery.PROPERTY, delivery);
        }
    }

    public void address(Exchange exchange) {
        delivery(exchange).address(exchange);
    }

    public void answered(Exchange exchange) {
        delivery(exchange).answered(exchange);
    }

    public void broke(Exchange exchange) {
        delivery(exchange).broke(exchange);
    }

    public void failAgain(Exchange exchange) {
        exchange.setException(TableRun.of(exchange).failure());
    }

    private static Delivery delivery(Exchange exchange) {
        return exchange.getProperty(Delivery.PROPERTY, Delivery.class);
    }
}
