package dev.landfall.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.alert.Bulletin;
import dev.landfall.alert.Delivery;
import dev.landfall.alert.Herald;
import dev.landfall.table.Failure;
import dev.landfall.table.Secret;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** What the {@code dead-letter}, {@code announce} and {@code teams} routes call. */
public final class Alerts {
    private static final String EDITION = "Edition";

    private final Logbook logbook;
    private final @Nullable Secret webhook;

    Alerts(Logbook logbook, @Nullable Secret webhook) {
        this.logbook = logbook;
        this.webhook = webhook;
    }

    public void note(Exchange exchange) {
        Errand table = Errand.of(exchange);
        Throwable error = exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        table.failed(error);
        Failure failure = Failure.of(table.failure());
        if (webhook != null
                && table.run.mode == Mode.LAND
                && table.statusAfter(error).isBad()) {
            String id = table.spec().id();
            logbook.herald()
                    .failed(new Herald.Setback(
                            new Bulletin.Failed(
                                    id,
                                    Outcome.explain(failure, id),
                                    table.window(),
                                    table.run.id(),
                                    table.run.began()),
                            table.spec().connection(),
                            failure.isPassing(),
                            logbook.of(id).lastSuccess()));
        }
    }

    public void failAgain(Exchange exchange) {
        exchange.setException(Errand.of(exchange).failure());
    }

    /** The body says whether this is the process's last chance. */
    public void prepare(Exchange exchange) {
        if (webhook != null) {
            logbook.herald().due(exchange.getMessage().getBody(Boolean.class)).ifPresent(edition -> {
                exchange.setProperty(EDITION, edition);
                exchange.setProperty(Delivery.PROPERTY, new Delivery(requireNonNull(webhook), edition.bulletin()));
            });
        }
    }

    public void conclude(Exchange exchange) {
        Herald.Edition edition = exchange.getProperty(EDITION, Herald.Edition.class);
        if (edition != null) {
            logbook.herald().posted(edition, delivery(exchange).problem().isEmpty());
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

    private static Delivery delivery(Exchange exchange) {
        return exchange.getProperty(Delivery.PROPERTY, Delivery.class);
    }
}
