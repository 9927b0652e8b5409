package dev.landfall.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.config.Settings;
import dev.landfall.landing.LandingZone;
import dev.landfall.landing.Outlet;
import dev.landfall.source.jdbc.Database;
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
    private final LandingZone zone;
    private final Map<String, Database> databases;
    private final Map<String, Semaphore> slots = new ConcurrentHashMap<>();
    private final BooleanSupplier cancelled;

    Passes(Settings settings, LandingZone zone, Map<String, Database> databases, BooleanSupplier cancelled) {
        this.settings = settings;
        this.zone = zone;
        this.databases = databases;
        this.cancelled = cancelled;
    }

    /** Ties a table to its exchange. However that ends, the table gets its outcome from it. */
    public void enlist(Exchange exchange) {
        TableRun table = exchange.getMessage().getBody(TableRun.class);
        exchange.setProperty(TableRun.PROPERTY, table);
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                table.finish(done.getException());
            }
        });
    }

    /** Waits until the table's connection has room for it. */
    public void begin(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        int room = database(table).settings().maxConcurrent();
        table.beginPass(slots.computeIfAbsent(table.spec.connection(), name -> new Semaphore(room, true)));
    }

    public Extract openTable(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        Extract extract = table.spec.source().open(database(table), table.spec.read());
        String flag = table.spec.deletedFlag();
        return flag == null ? extract : new DeletedFlag(flag).apply(extract);
    }

    public Landing plan(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        if (!(exchange.getMessage().getBody() instanceof Extract extract)) {
            throw new Failure("A step before direct:land replaced the table in the message body. Remove that step.");
        }
        return table.beginLanding(() -> {
            Outlet outlet = outlet(table, extract);
            try {
                return new Landing(table, extract, settings.target(), outlet, cancelled);
            } catch (RuntimeException e) {
                outlet.close();
                throw e;
            }
        });
    }

    private Outlet outlet(TableRun table, Extract extract) {
        List<String> keys = extract.schema().keys();
        return switch (table.run.mode) {
            case LAND -> zone.open(table.spec.target(), keys);
            case DRY_RUN, CHECK -> zone.openDry(table.spec.target(), keys);
            case CHECK_AS_NEW -> zone.openDryAsNew(table.spec.target(), keys);
        };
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

    boolean mayRetry(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        Throwable error = exchange.getException() != null
                ? exchange.getException()
                : exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        return !cancelled.getAsBoolean()
                && table.mayRetry(error, database(table).settings().retries());
    }

    private Database database(TableRun table) {
        return requireNonNull(databases.get(table.spec.connection()));
    }
}
