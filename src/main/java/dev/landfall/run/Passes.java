package dev.landfall.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.config.Settings;
import dev.landfall.landing.LandingZone;
import dev.landfall.landing.Outlet;
import dev.landfall.landing.TableName;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.Connector;
import dev.landfall.step.DeletedFlag;
import dev.landfall.table.Extract;
import dev.landfall.table.Failure;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.apache.camel.Exchange;
import org.apache.camel.support.SynchronizationAdapter;

/** What the routes call to move a table along. It only connects exchanges to the plain objects that decide. */
public final class Passes {
    private final Settings settings;
    private final Destination destination;
    private final LandingZone zone;
    private final Map<String, Connector> connectors;
    private final Map<String, Semaphore> slots = new ConcurrentHashMap<>();
    private final Logbook logbook;
    private final BooleanSupplier cancelled;

    Passes(
            Settings settings,
            Destination destination,
            Map<String, Connector> connectors,
            Logbook logbook,
            BooleanSupplier cancelled) {
        this.logbook = logbook;
        this.settings = settings;
        this.destination = destination;
        this.zone = destination.zone();
        this.connectors = connectors;
        this.cancelled = cancelled;
    }

    /** Ties a table to its exchange. However that ends, the table gets its outcome from it. */
    public void enlist(Exchange exchange) {
        TableRun table = exchange.getMessage().getBody(TableRun.class);
        exchange.setProperty(TableRun.PROPERTY, table);
        Run run = table.run;
        if (run.mode == Mode.LAND || run.request.compare()) {
            table.follow(destination.intake(table.spec.target(), run.waits, this::stopIfCancelled));
        }
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                Outcome outcome = table.finish(done.getException());
                if (run.mode == Mode.LAND && (outcome.cause() == null || !table.isMerelyStopped(outcome.cause()))) {
                    logbook.add(run, outcome);
                }
            }
        });
    }

    /** Waits until the table's connection has room for it. */
    public void begin(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        int room = connection(table).maxConcurrent();
        table.beginPass(slots.computeIfAbsent(table.spec.connection(), name -> new Semaphore(room, true)));
    }

    public Extract openTable(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        Extract extract = table.spec
                .source()
                .open(
                        requireNonNull(connectors.get(table.spec.connection())),
                        table.spec.read(),
                        table.beginVisit(zone, this::stopIfCancelled));
        String flag = table.spec.deletedFlag();
        return flag == null || extract.schema().columns().isEmpty() ? extract : new DeletedFlag(flag).apply(extract);
    }

    public void findNothingYet(Exchange exchange) {
        TableRun.of(exchange).foundNothingIn(extractOf(exchange).feed().orElseThrow());
    }

    public void requireNoBadFiles(Exchange exchange) {
        TableRun.of(exchange).requireNoBadFiles();
    }

    static Extract extractOf(Exchange exchange) {
        if (!(exchange.getMessage().getBody() instanceof Extract extract)) {
            throw new Failure("A step before direct:land replaced the table in the message body. Remove that step.");
        }
        return extract;
    }

    public void awaitAdmission(Exchange exchange) {
        TableRun.of(exchange).intake().admit();
    }

    public Landing plan(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        Extract extract = extractOf(exchange);
        return table.beginLanding(() -> {
            Outlet outlet = outlet(table, extract);
            try {
                return new Landing(table, extract, settings.target(), outlet, this::stopIfCancelled);
            } catch (RuntimeException e) {
                outlet.close();
                throw e;
            }
        });
    }

    private Outlet outlet(TableRun table, Extract extract) {
        List<String> keys = extract.schema().keys();
        TableName target = table.spec.target();
        if (table.run.mode == Mode.LAND) {
            return zone.open(target, keys, table.epochs);
        }
        return table.run.mode == Mode.CHECK_AS_NEW || table.startsAfresh
                ? zone.openDryAsNew(target, keys)
                : zone.openDry(target, keys);
    }

    /** Files that Fabric has yet to take would show as differences, so those come first. */
    public void readMirror(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        table.intake().awaitTaken();
        table.landing().readMirror(destination.mirror());
    }

    public void stageSlice(Landing.Lane lane) {
        lane.stage();
    }

    public void stageVanished(Landing landing) {
        landing.stageVanished();
    }

    public void conclude(Landing landing) {
        landing.conclude();
    }

    public void publish(Exchange exchange) {
        TableRun.of(exchange).landing().publish();
    }

    public Receipt receipt(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        Receipt receipt = table.landing().receipt();
        if (table.run.mode == Mode.LAND) {
            zone.introduce(table.landing().product());
        }
        return receipt;
    }

    public void requireReceipt(Exchange exchange) {
        TableRun.of(exchange).collectReceipt();
    }

    public void end(Exchange exchange) {
        TableRun.of(exchange).endPass();
    }

    public void awaitFabric(Exchange exchange) {
        TableRun.of(exchange).awaitFabric();
    }

    void stopIfCancelled() {
        if (cancelled.getAsBoolean()) {
            throw new Stopped();
        }
    }

    boolean mayRetry(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        Throwable error = exchange.getException() != null
                ? exchange.getException()
                : exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        return !cancelled.getAsBoolean()
                && table.mayRetry(error, connection(table).retries());
    }

    private ConnectionSettings connection(TableRun table) {
        return requireNonNull(settings.connections().get(table.spec.connection()));
    }
}
