package dev.landfall.run;

import dev.landfall.config.BadRow;
import dev.landfall.config.Config;
import dev.landfall.config.ControlSpec;
import dev.landfall.config.Dependencies;
import dev.landfall.config.Spec;
import dev.landfall.config.TableSpec;
import dev.landfall.config.TaskSpec;
import dev.landfall.plan.Request;
import dev.landfall.sql.Row;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** One run of some tables and steps. The body of the {@code run} route. */
public final class Run {
    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /**
     * What a command asks for.
     *
     * @param waits whether a table is done only when Fabric has taken its files
     */
    public record Order(Mode mode, Request request, boolean waits) {
        public static final Order LAND = new Order(Mode.LAND, Request.PLAIN, false);
    }

    final Mode mode;
    final Request request;
    final boolean waits;
    final Watcher watcher;
    final Dependencies dependencies;

    /** The control tables whose rows are known. */
    final Set<String> listed;

    /** Whether a service runs it, for which being stopped is no failure. */
    final boolean scheduled;

    private final Instant began = Instant.now().truncatedTo(ChronoUnit.MICROS);
    private final String id =
            ID_TIME.format(began) + "-" + UUID.randomUUID().toString().substring(0, 8);
    private final Map<String, Errand> errands = new LinkedHashMap<>();

    public static Run scheduled(Config config, Spec spec, Watcher watcher) {
        return new Run(config, List.of(spec), Order.LAND, watcher, true);
    }

    public Run(Config config, List<Spec> specs, Order order, Watcher watcher) {
        this(config, specs, order, watcher, false);
    }

    private Run(Config config, List<Spec> specs, Order order, Watcher watcher, boolean scheduled) {
        this.scheduled = scheduled;
        this.waits = order.waits;
        this.mode = order.mode;
        this.request = order.request;
        this.watcher = watcher;
        this.dependencies = config.dependencies();
        this.listed = config.listed();
        specs.forEach(spec -> errands.put(spec.id(), errandFor(spec)));
    }

    private Errand errandFor(Spec spec) {
        if (spec instanceof TableSpec table) {
            return new TableRun(this, table);
        } else if (spec instanceof TaskSpec task) {
            return new TaskRun(this, task);
        } else if (spec instanceof ControlSpec control) {
            return new ControlRun(this, control);
        }
        return new PlainErrand(this, spec, spec instanceof BadRow ? "refuse-row" : "audit");
    }

    public String id() {
        return id;
    }

    public Instant began() {
        return began;
    }

    public List<Errand> errands() {
        return List.copyOf(errands.values());
    }

    Optional<Errand> find(Spec spec) {
        return Optional.ofNullable(errands.get(spec.id()));
    }

    /** Once it has ended: the rows of each control table that could be read, by its id. */
    public Map<String, List<Row>> rows() {
        Map<String, List<Row>> rows = new HashMap<>();
        errands.forEach((name, errand) -> {
            if (errand instanceof ControlRun control && control.rows != null) {
                rows.put(name, control.rows);
            }
        });
        return rows;
    }
}
