package dev.landfall.cli;

import static dev.landfall.util.Formats.number;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.landfall.load.Counts;
import dev.landfall.load.Differences;
import dev.landfall.load.Purpose;
import dev.landfall.load.Receipt;
import dev.landfall.load.RunFacts;
import dev.landfall.pipeline.Dependencies;
import dev.landfall.pipeline.Spec;
import dev.landfall.service.RunLog;
import dev.landfall.status.Outcome;
import dev.landfall.status.RunReport;
import dev.landfall.util.Formats;
import dev.landfall.util.Json;
import dev.landfall.workflow.Run;
import dev.landfall.workflow.RunListener;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints one line for each table as it ends, and a total. */
final class RunPrinter implements RunListener {
    private final Landfall cli;
    private final Purpose purpose;
    private int idWidth;
    private final ProgressBar bar;

    RunPrinter(Landfall cli, Purpose purpose) {
        this.cli = cli;
        this.purpose = purpose;

        PrintWriter terminal =
                cli.environment.interactive() ? cli.environment.err() : new PrintWriter(Writer.nullWriter());
        this.bar = new ProgressBar(terminal);
    }

    /** A dry run first says in which order things would run, if that matters. */
    synchronized void begin(List<Spec> specs, Dependencies dependencies) {
        idWidth = specs.stream().mapToInt(spec -> spec.id().length()).max().orElse(0);
        bar.begin(specs.size());
        if (purpose instanceof Purpose.DryRun
                && specs.stream().anyMatch(spec -> spec.asStep().isPresent())) {
            Consumer<String> out = cli.json ? cli::log : cli::print;
            int position = 0;
            out.accept("Order:");
            for (String level : specs.stream()
                    .collect(groupingBy(dependencies::level, TreeMap::new, Collectors.mapping(Spec::id, joining(", "))))
                    .values()) {
                out.accept(Formats.printable("  " + ++position + ". " + level));
            }
        }
    }

    @Override
    public synchronized void planned(String table, long estimatedRows) {
        bar.expect(estimatedRows);
    }

    @Override
    public synchronized void read(String table, int rows) {
        bar.advance(rows);
    }

    @Override
    public synchronized void retrying(Run run, String table, String reason) {
        bar.clear();
        if (cli.logsJson()) {
            new RunLog().retrying(run, table, reason);
        } else {
            cli.log("Trying " + table + " again. " + Formats.printable(reason));
        }
    }

    @Override
    public synchronized void finished(Run run, Outcome outcome) {
        if (cli.logsJson()) {
            new RunLog().finished(run, outcome);
        }
        bar.clear();
        bar.tableFinished();
        cli.trace(outcome.cause());
        if (cli.json) {
            return;
        }
        Receipt receipt = outcome.receipt();
        String status = outcome.status().isBad()
                ? outcome.status().name()
                : outcome.status().toString();
        String detail =
                outcome.message() != null ? outcome.message() : describe(requireNonNull(receipt), outcome.millis());
        cli.print(Formats.printable(
                Formats.padded(status, 8) + Formats.padded(outcome.table() + "  ", idWidth + 2) + detail));
        if (receipt != null) {
            Stream<String> samples = Stream.ofNullable(receipt.differences())
                    .flatMap(found -> found.samples().stream())
                    .map(sample -> sample.kind() + ": " + sample.key()
                            + (sample.columns().isEmpty() ? "" : " in " + String.join(", ", sample.columns())));
            Stream<String> despite =
                    Stream.ofNullable(outcome.message()).map(message -> describe(receipt, outcome.millis()));
            Stream<String> checks = outcome.facts().checks().stream()
                    .filter(RunFacts.CheckResult::passed)
                    .map(check -> "passed " + check.name() + ": " + check.found());
            Stream.of(despite, samples, receipt.notes().stream(), checks)
                    .flatMap(lines -> lines)
                    .forEach(note -> cli.print(" ".repeat(8) + Formats.printable(note)));
        }
    }

    private String describe(Receipt receipt, long millis) {
        if (!receipt.hasCounts()) {
            return receipt.pass() + ", " + Formats.seconds(millis);
        }
        Counts counts = receipt.counts();
        Differences found = receipt.differences();
        Long lag = receipt.lagMillis();
        String sent = number(counts.sent()) + (purpose.writes() ? " sent, " : " to send, ");
        String deleted = number(counts.deleted()) + (purpose.writes() ? " deleted, " : " to delete, ");
        String result = sent + deleted + Formats.count(counts.files(), "file");
        if (found != null) {
            result = number(found.mirrorRows()) + " mirrored, " + number(found.missing()) + " missing, "
                    + number(found.extra()) + " extra, " + number(found.different()) + " different, "
                    + number(found.pending()) + " pending" + (found.repaired() ? "; repaired with " + result : "");
        }
        result += counts.rejected() == 0 ? "" : ", " + number(counts.rejected()) + " rejected";
        String time = Formats.seconds(millis) + (lag == null ? "" : "; in Fabric after " + Formats.seconds(lag));
        return "%s: %s read, %s, %s".formatted(receipt.pass(), number(counts.read()), result, time);
    }

    synchronized void end(RunReport report) {
        bar.clear();
        report.warnings().forEach(cli::log);
        if (cli.json) {
            cli.print(Json.text(report));
            return;
        }
        String byStatus = Arrays.stream(Outcome.Status.values())
                .filter(status -> report.count(status) > 0)
                .map(status -> report.count(status) + " " + status)
                .collect(joining(", "));
        String total = Spec.Kind.count(report.tables().stream().map(Outcome::kind)) + ": " + byStatus + ". ";
        String ending = purpose.changesTarget() ? "Run " + report.runId() : "Nothing was written.";
        cli.print(report.tables().isEmpty() ? "No table falls to this shard." : total + ending);
        if (report.count(Outcome.Status.DIFFERS) > 0) {
            cli.log("To send the difference, add --repair.");
        }
    }

    /** One line on a terminal that shows how far the running tables are. */
    private static final class ProgressBar {
        private static final int WIDTH = 24;
        private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();
        private static final String CLEAR_LINE = "\r\u001B[K";

        /** A line that wrapped in a narrow terminal could not be cleared. */
        private static final String NO_WRAP = "\u001B[?7l";

        private static final String WRAP = "\u001B[?7h";

        private final PrintWriter terminal;
        private int tables;
        private final long beganNanos = System.nanoTime();
        private long drawnNanos = beganNanos - REDRAW_NANOS;
        private long expected;
        private long read;
        private int finished;

        ProgressBar(PrintWriter terminal) {
            this.terminal = terminal;
        }

        void begin(int count) {
            tables = count;
            finished = 0;
        }

        void expect(long rows) {
            expected += rows;
        }

        void tableFinished() {
            finished++;
        }

        void advance(int rows) {
            read += rows;
            long now = System.nanoTime();
            if (now - drawnNanos >= REDRAW_NANOS) {
                drawnNanos = now;
                int filled = (int) (WIDTH * read / Math.max(1, Math.max(expected, read)));
                String bar = "#".repeat(filled) + ".".repeat(WIDTH - filled);
                long rate = (long) (read * 1e9 / Math.max(1, now - beganNanos));
                String line =
                        "[%s] %d/%d tables, %s rows, %s/s".formatted(bar, finished, tables, number(read), number(rate));
                terminal.print(NO_WRAP + CLEAR_LINE + line + WRAP);
                terminal.flush();
            }
        }

        void clear() {
            terminal.print(CLEAR_LINE);
            terminal.flush();
        }
    }
}
