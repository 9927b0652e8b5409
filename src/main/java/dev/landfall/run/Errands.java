package dev.landfall.run;

import dev.landfall.config.Settings;
import dev.landfall.source.ConnectionSettings;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.apache.camel.Exchange;
import org.apache.camel.support.SynchronizationAdapter;

/** What the {@code run} route calls for every table, step and control table alike. */
public final class Errands {
    private static final int USUAL_RETRIES = 3;

    private final Settings settings;
    private final BiConsumer<Run, Outcome> recorder;
    private final BooleanSupplier cancelled;

    Errands(Settings settings, BiConsumer<Run, Outcome> recorder, BooleanSupplier cancelled) {
        this.settings = settings;
        this.recorder = recorder;
        this.cancelled = cancelled;
    }

    /** Ties an errand to its exchange. However that ends, the errand gets its outcome from it. */
    public void enlist(Exchange exchange) {
        Errand errand = exchange.getMessage().getBody(Errand.class);
        exchange.setProperty(Errand.PROPERTY, errand);
        // A route could ask the errand, but Camel would work out anew how to for each of hundreds of tables.
        exchange.setProperty("ErrandEntry", errand.entry());
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                errand.finish(done.getException(), outcome -> {
                    if (errand.run.mode == Mode.LAND
                            && (outcome.cause() == null || !errand.isMerelyStopped(outcome.cause()))) {
                        recorder.accept(errand.run, outcome);
                    }
                });
            }
        });
    }

    boolean mayRetry(Exchange exchange) {
        Errand errand = Errand.of(exchange);
        Throwable error = exchange.getException() != null
                ? exchange.getException()
                : exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        String id = errand.spec().id();
        ConnectionSettings connection = settings.connections().get(errand.spec().connection());
        if (cancelled.getAsBoolean()
                || !errand.mayRetry(error, connection == null ? USUAL_RETRIES : connection.retries())) {
            return false;
        }
        errand.run.watcher.retrying(errand.run, id, Outcome.explain(error, id));
        return true;
    }
}
