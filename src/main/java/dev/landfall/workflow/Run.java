package dev.landfall.workflow;

import dev.landfall.load.Purpose;
import dev.landfall.load.RunContext;
import dev.landfall.load.TableLoad;
import dev.landfall.pipeline.ControlSpec;
import dev.landfall.pipeline.InvalidEntry;
import dev.landfall.pipeline.Listing;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TablePatterns;
import dev.landfall.pipeline.TableSpec;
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
    private final Map<String, Listing.Entries> entries = new ConcurrentHashMap<>();

    public Run(
            Pipeline pipeline,
            List<Spec> specs,
            Purpose purpose,
            Targets targets,
            Cancellation cancellation,
            RunListener listener) {
        this(pipeline, specs, begin(purpose, targets, cancellation, listener), listener);
    }

    private Run(Pipeline pipeline, List<Spec> specs, RunContext context, RunListener listener) {
        this.pipeline = pipeline;
        this.context = context;
        this.listener = listener;
        specs.forEach(spec -> items.put(spec.id(), itemFor(spec)));
    }

    private static RunContext begin(Purpose purpose, Targets targets, Cancellation cancellation, RunListener listener) {
        Instant began = Instant.now().truncatedTo(ChronoUnit.MICROS);
        String id = ID_TIME.format(began) + "-" + UUID.randomUUID().toString().substring(0, 8);
        return new RunContext(id, began, purpose, targets, cancellation, listener);
    }

    /** The rest of a run that began by reading its listings. It has the same id. */
    public Run followedBy(Pipeline listed, List<Spec> specs, Purpose purpose) {
        return new Run(
                listed,
                specs,
                new RunContext(id(), began(), purpose, context.targets(), context.cancellation(), listener),
                listener);
    }

    private WorkItem itemFor(Spec spec) {
        if (spec instanceof TableSpec table) {
            return new TableWork(this, new TableLoad(table, pipeline.ancestorsOf(table), context));
        } else if (spec instanceof StepSpec step) {
            return new StepWork(this, step);
        }
        return new PlainWork(
                this,
                spec,
                spec instanceof ControlSpec
                        ? "read-control"
                        : spec instanceof TablePatterns
                                ? "list-tables"
                                : spec instanceof InvalidEntry ? "refuse-entry" : "audit");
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

    /** Of each listing that has been read, by its id. */
    public Map<String, Listing.Entries> entries() {
        return entries;
    }
}
