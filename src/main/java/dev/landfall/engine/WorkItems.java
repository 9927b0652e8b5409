package dev.landfall.engine;

import dev.landfall.data.Extract;
import dev.landfall.load.PassInput;
import dev.landfall.pipeline.Settings;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.status.Outcome;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.workflow.Run;
import dev.landfall.workflow.TableWork;
import dev.landfall.workflow.WorkItem;
import java.util.function.BiConsumer;
import org.apache.camel.Exchange;
import org.apache.camel.support.SynchronizationAdapter;

/** Ties each work item to its exchange, and decides whether a failed one is tried again. */
public final class WorkItems {
    private static final String PROPERTY = "WorkItem";
    private static final int USUAL_RETRIES = 3;

    private final Settings settings;
    private final BiConsumer<Run, Outcome> recorder;
    private final Cancellation cancellation;

    WorkItems(Settings settings, BiConsumer<Run, Outcome> recorder, Cancellation cancellation) {
        this.settings = settings;
        this.recorder = recorder;
        this.cancellation = cancellation;
    }

    static WorkItem of(Exchange exchange) {
        WorkItem item = exchange.getProperty(PROPERTY, WorkItem.class);
        if (item == null) {
            throw new Failure("A step of the route removed Landfall's exchange properties. Leave them in place.");
        }
        return item;
    }

    /** However the exchange ends, the item gets its outcome from it. */
    public void attach(Exchange exchange) {
        WorkItem item = exchange.getMessage().getBody(WorkItem.class);
        exchange.setProperty(PROPERTY, item);
        // A route could ask the item, but Camel would work out anew how to for each of hundreds of tables.
        exchange.setProperty("WorkRoute", item.route());
        String address = item.spec() instanceof TableSpec table
                ? table.address()
                : item.spec() instanceof StepSpec step ? step.address() : "";
        exchange.setProperty("UserRoute", address);
        exchange.setProperty("StepRoute", item instanceof TableWork ? "load-curated" : "table-" + address);
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                item.finish(done.getException(), outcome -> {
                    if (item.run().purpose().writes()
                            && (outcome.cause() == null || !item.wasOnlyStopped(outcome.cause()))) {
                        recorder.accept(item.run(), outcome);
                    }
                });
            }
        });
    }

    /** Not by the body, since Camel also asks after a failure. */
    public boolean needsPass(Exchange exchange) {
        return !((TableWork) of(exchange)).load().isComplete();
    }

    /** What the user's steps have left in the exchange. */
    public PassInput passInput(Exchange exchange) {
        Extract extract = extractOf(exchange);
        return new PassInput(((TableWork) of(exchange)).load().pass(), extract, extract.feed());
    }

    static Extract extractOf(Exchange exchange) {
        if (!(exchange.getMessage().getBody() instanceof Extract extract)) {
            throw new Failure("A step before direct:land replaced the table in the message body. Remove that step.");
        }
        return extract;
    }

    boolean mayRetry(Exchange exchange) {
        WorkItem item = of(exchange);
        Throwable error = exchange.getException() != null
                ? exchange.getException()
                : exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        String id = item.spec().id();
        ConnectionSettings connection = settings.connections().get(item.spec().connection());
        if (cancellation.isCancelled()
                || !item.mayRetry(error, connection == null ? USUAL_RETRIES : connection.retries())) {
            return false;
        }
        item.run().listener().retrying(item.run(), id, Outcome.explain(error, id));
        return true;
    }
}
