package dev.landfall.workflow;

import dev.landfall.load.Purpose;
import dev.landfall.load.RunContext;
import dev.landfall.load.TableLoad;
import dev.landfall.pipeline.ControlSpec;
import dev.landfall.pipeline.InvalidControlRow;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.sql.Row;
import dev.landfall.target.Targets;
import dev.landfall.util.Cancellation;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** One run of some tables and steps. The body of the {@code run} route. */
public final class Run {
    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Pipeline pipeline;
    private final RunContext context;
    private final RunListener listener;
    private final Map<String, WorkItem> items = new LinkedHashMap<>();
    private final Map<String, List<Row>> rows = new ConcurrentHashMap<>();

    public Run(
            Pipeline pipeline,
            List<Spec> specs,
            Purpose purpose,
            Targets targets,
            Cancellation cancellation,
            RunListener listener) {
        Instant began = Instant.now().truncatedTo(ChronoUnit.MICROS);
        String id = ID_TIME.format(began) + "-" + UUID.randomUUID().toString().substring(0, 8);
        this.pipeline = pipeline;
        this.context = new RunContext(id, began, purpose, targets, cancellation, listener);
        this.listener = listener;
        specs.forEach(spec -> items.put(spec.id(), itemFor(spec)));
    }

    private WorkItem itemFor(Spec spec) {
        if (spec instanceof TableSpec table) {
            return new TableWork(this, new TableLoad(table, context));
        } else if (spec instanceof StepSpec step) {
            return new StepWork(this, step);
        }
        return new PlainWork(
                this,
                spec,
                spec instanceof ControlSpec
                        ? "read-control"
                        : spec instanceof InvalidControlRow ? "refuse-row" : "audit");
    }

    Pipeline pipeline() {
        return pipeline;
    }

    public RunContext context() {
        return context;
    }

    public String id() {
        return context.id();
    }

    public Instant began() {
        return context.began();
    }

    public Purpose purpose() {
        return context.purpose();
    }

    public RunListener listener() {
        return listener;
    }

    public List<WorkItem> items() {
        return List.copyOf(items.values());
    }

    Optional<WorkItem> find(Spec spec) {
        return Optional.ofNullable(items.get(spec.id()));
    }

    /** The rows of each control table that has been read, by its id. */
    public Map<String, List<Row>> rows() {
        return rows;
    }
}
