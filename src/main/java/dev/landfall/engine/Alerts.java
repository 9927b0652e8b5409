package dev.landfall.engine;

import static java.util.Objects.requireNonNull;

import dev.landfall.alert.AlertMessage;
import dev.landfall.alert.AlertPolicy;
import dev.landfall.status.Outcome;
import dev.landfall.status.RunHistory;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import dev.landfall.workflow.Run;
import dev.landfall.workflow.TableWork;
import dev.landfall.workflow.WorkItem;
import org.apache.camel.Exchange;
import org.apache.camel.language.bean.RuntimeBeanExpressionException;
import org.jspecify.annotations.Nullable;

/** What the {@code dead-letter}, {@code announce} and {@code teams} routes call. */
public final class Alerts {
    private static final String DUE_ALERT = "DueAlert";

    private final RunHistory runHistory;
    private final @Nullable Secret webhook;

    Alerts(RunHistory runHistory, @Nullable Secret webhook) {
        this.runHistory = runHistory;
        this.webhook = webhook;
    }

    public void note(Exchange exchange) {
        WorkItem item = WorkItems.of(exchange);
        Throwable error = exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        item.failed(
                item instanceof TableWork && tookBodyForRow(error)
                        ? new Failure(
                                "%s: A step cannot read the message body, which is the whole table and not a row. Choose rows with where."
                                        .formatted(item.spec().place()),
                                error)
                        : error);
        Failure failure = Failure.of(item.failure());
        Run run = item.run();
        if (webhook != null
                && run.purpose().changesTarget()
                && item.statusAfter(error).isBad()) {
            String id = item.spec().id();
            String window = item instanceof TableWork table ? table.load().window() : "none";
            runHistory
                    .alertPolicy()
                    .failed(new AlertPolicy.TableFailure(
                            new AlertMessage.Failed(id, Outcome.explain(failure, id), window, run.id(), run.began()),
                            item.spec().connection(),
                            failure.isTransient(),
                            runHistory.of(id).lastSuccess()));
        }
    }

    /** An expression asked the body, which is an object of ours, for a column. */
    private static boolean tookBodyForRow(Throwable error) {
        return Failure.in(error).isEmpty()
                && Failure.causes(error).anyMatch(RuntimeBeanExpressionException.class::isInstance)
                && String.valueOf(Failure.root(error).getMessage()).contains("dev.landfall.");
    }

    public void failAgain(Exchange exchange) {
        exchange.setException(WorkItems.of(exchange).failure());
    }

    /** The body says whether this is the process's last chance. */
    public void prepare(Exchange exchange) {
        if (webhook != null) {
            runHistory
                    .alertPolicy()
                    .due(exchange.getMessage().getBody(Boolean.class))
                    .ifPresent(dueAlert -> {
                        exchange.setProperty(DUE_ALERT, dueAlert);
                        exchange.setProperty(
                                CardDelivery.PROPERTY,
                                new CardDelivery(requireNonNull(webhook), dueAlert.alertMessage()));
                    });
        }
    }

    public void conclude(Exchange exchange) {
        AlertPolicy.DueAlert dueAlert = exchange.getProperty(DUE_ALERT, AlertPolicy.DueAlert.class);
        if (dueAlert != null) {
            runHistory
                    .alertPolicy()
                    .posted(dueAlert, delivery(exchange).problem().isEmpty());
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

    private static CardDelivery delivery(Exchange exchange) {
        return exchange.getProperty(CardDelivery.PROPERTY, CardDelivery.class);
    }
}
