package dev.landfall.cli;

import dev.landfall.config.ConfigException;
import dev.landfall.data.TableName;
import dev.landfall.engine.Engine;
import dev.landfall.fabric.Fabric;
import dev.landfall.load.Purpose;
import dev.landfall.load.Receipt;
import dev.landfall.pipeline.AuditSpec;
import dev.landfall.pipeline.ControlSpec;
import dev.landfall.pipeline.Listing;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Settings;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.jdbc.Database;
import dev.landfall.status.Outcome;
import dev.landfall.target.Target;
import dev.landfall.target.Targets;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.Json;
import dev.landfall.util.Secret;
import dev.landfall.workflow.RunListener;
import dev.landfall.workflow.WriteRights;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Validate the config, then test the target, each connection and each table.")
final class CheckCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "Table, step or route ids. * and ? match.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--offline", description = "Validate the config only; connect to nothing.")
    boolean offline;

    @Option(names = "--test-alert", description = "Post a test card to Teams.")
    boolean testAlert;

    @Option(names = "--start-mirroring", description = "Start mirroring if it has never been started.")
    boolean startMirroring;

    @Option(
            names = "--yes",
            description = "With --start-mirroring: even if it was stopped, which restarts every table from nothing.")
    boolean yes;

    @Override
    int run(Landfall cli) {
        CommandContext context = cli.context();
        Settings settings = context.config.settings();
        List<Spec> written =
                context.config.select(ids).stream().filter(Spec::enabled).toList();
        Secret webhook = settings.teamsWebhook();
        if (testAlert && (offline || webhook == null)) {
            throw new ConfigException("--test-alert needs landfall.teams.webhook-url, and does not go with --offline.");
        }
        if (startMirroring ? offline || context.targets.mirrors().isEmpty() : yes) {
            throw new ConfigException(
                    "--start-mirroring needs a mirroring target in Fabric and does not go with --offline; --yes goes only with it.");
        }
        Checklist list = new Checklist(cli);
        return context.withEngine(engine -> {
            String connections = Formats.count(settings.connections().size(), "connection");
            list.add("config", true, Spec.Kind.count(written.stream().map(Spec::kind)) + ", " + connections);
            if (!offline) {
                context.announceTarget();
                CommandContext.Listed listed = context.list(engine, ids, new Purpose.Check(true), RunListener.NONE);
                List<Spec> specs = listed.config().select(ids).stream()
                        .filter(spec -> spec.enabled() && !(spec instanceof Listing))
                        .toList();
                Purpose purpose = new Purpose.Check(checkTarget(list, context, Pipeline.tablesAmong(specs)));
                List<Spec> tried = checkConnections(
                        list, engine, specs, settings.connections().keySet());
                checkRights(list, engine, listed, settings.audit());
                engine.run(listed.run(tried, purpose))
                        .after(listed.readings())
                        .tables()
                        .forEach(outcome -> report(list, outcome, purpose));
            }
            if (testAlert && webhook != null) {
                Optional<String> problem = engine.testAlert(webhook);
                list.add(
                        "teams",
                        problem.isEmpty(),
                        problem.orElse("the webhook accepted a card; see that it shows in the channel"));
            }
            return list.end();
        });
    }

    /** Stops at a target's first failure, since each check depends on those before it. */
    private boolean checkTarget(Checklist list, CommandContext context, List<TableSpec> tables) {
        Fabric.Start confirmed = yes ? Fabric.Start.EVEN_IF_STOPPED : Fabric.Start.IF_NEW;
        boolean sound = true;
        for (Map.Entry<String, Target> target : context.targets.all().entrySet()) {
            List<TableName> names = tables.stream()
                    .filter(table -> table.targetName().equals(target.getKey()))
                    .map(TableSpec::target)
                    .toList();
            String subject = target.getKey().equals(Targets.MAIN) ? "target " : "target " + target.getKey() + " ";
            sound &= target.getValue().checks(names, startMirroring ? confirmed : Fabric.Start.NEVER).stream()
                    .allMatch(check -> list.check(subject + check.subject(), check.test()));
        }
        return sound;
    }

    /** Returns what is worth trying: the tables of a connection that failed would only repeat its error. */
    private List<Spec> checkConnections(Checklist list, Engine engine, List<Spec> specs, Set<String> connections) {
        Set<String> unreachable = new HashSet<>();
        for (String name : connections) {
            boolean wanted = ids.isEmpty()
                    || specs.stream().anyMatch(spec -> spec.connection().equals(name));
            if (wanted && !list.check("connection " + name, engine.connector(name)::ping)) {
                unreachable.add(name);
            }
        }
        return specs.stream()
                .filter(spec -> !unreachable.contains(spec.connection()))
                .toList();
    }

    private void checkRights(Checklist list, Engine engine, CommandContext.Listed listed, @Nullable AuditSpec audit) {
        for (Spec spec : listed.config().specs()) {
            Listing.Entries read = listed.reading().entries().get(spec.id());
            if (spec instanceof ControlSpec control && control.writesBack() && read != null) {
                list.check(
                        "write-back of " + control.id(),
                        () -> WriteRights.ofWriteBack(
                                (Database) engine.connector(control.connection()),
                                control,
                                read.rows().get(0)));
            }
        }
        if (audit != null && !list.hasFailed("connection " + audit.connection())) {
            list.check(
                    "audit trail", () -> WriteRights.ofAudit((Database) engine.connector(audit.connection()), audit));
        }
    }

    private static void report(Checklist list, Outcome outcome, Purpose purpose) {
        Receipt receipt = outcome.receipt();
        String detail = String.valueOf(outcome.message());
        boolean ok = outcome.status() == Outcome.Status.OK;
        if (ok && receipt != null && !receipt.hasCounts()) {
            detail = String.join(
                    ". ",
                    Stream.concat(Stream.of(receipt.pass()), receipt.notes().stream())
                            .toList());
        } else if (ok && receipt != null) {
            String next = "next is %s (%s). %s"
                    .formatted(receipt.pass(), receipt.window(), String.join(" ", receipt.notes()));
            detail = purpose.reachesTarget() ? "lands in " + outcome.target() + "; " + next.strip() : "can be read";
        }
        list.add(outcome.kind() + " " + outcome.table(), ok, detail);
    }

    /** The findings of {@code check}, printed as they come. */
    static final class Checklist {
        private record Finding(String subject, boolean ok, String detail) {}

        private record Findings(boolean ok, List<Finding> checks) {}

        private final Landfall cli;
        private final List<Finding> findings = new ArrayList<>();

        Checklist(Landfall cli) {
            this.cli = cli;
        }

        /** {@code test} says what it found, or throws. Returns whether it passed. */
        boolean check(String subject, Supplier<String> test) {
            try {
                return add(subject, true, test.get());
            } catch (Failure e) {
                cli.trace(e);
                return add(subject, false, Secret.redact(e.getMessage()));
            }
        }

        boolean add(String subject, boolean ok, String detail) {
            findings.add(new Finding(subject, ok, detail));
            if (!cli.json) {
                cli.print(Formats.printable(Formats.padded(ok ? "ok" : "FAILED", 8) + subject + ": " + detail));
            }
            return ok;
        }

        boolean hasFailed(String subject) {
            return findings.stream().anyMatch(finding -> finding.subject.equals(subject) && !finding.ok);
        }

        /** Returns the exit status. */
        int end() {
            boolean ok = findings.stream().allMatch(Finding::ok);
            if (cli.json) {
                cli.print(Json.text(new Findings(ok, findings)));
            }
            return ok ? Landfall.DONE : Landfall.FAILED;
        }
    }
}
