package dev.landfall.service;

import dev.landfall.load.Counts;
import dev.landfall.load.Receipt;
import dev.landfall.status.Outcome;
import dev.landfall.workflow.Run;
import dev.landfall.workflow.RunListener;
import org.jboss.logging.Logger;
import org.jboss.logging.Logger.Level;
import org.jboss.logging.MDC;

/** Logs how each table's run goes. In a JSON log, the table and the run's id are fields. */
public final class RunLog implements RunListener {
    static final Logger LOG = Logger.getLogger("dev.landfall.run");

    @Override
    public void retrying(Run run, String table, String reason) {
        log(Level.WARN, run, table, "trying again. " + reason);
    }

    @Override
    public void finished(Run run, Outcome outcome) {
        Receipt receipt = outcome.receipt();
        String table = outcome.table();
        if (receipt != null && !receipt.hasCounts()) {
            log(receipt.ranStep() ? Level.INFO : Level.DEBUG, run, table, receipt.pass());
            receipt.notes().forEach(note -> log(Level.WARN, run, table, note));
        } else if (receipt != null) {
            Counts counts = receipt.counts();
            String summary = "%s: %d read, %d sent, %d deleted in %d ms. "
                    .formatted(receipt.pass(), counts.read(), counts.sent(), counts.deleted(), outcome.millis());
            String message = (summary + String.join(" ", receipt.notes())).strip();
            log(
                    outcome.facts().newRejects() > 0 ? Level.WARN : counts.files() > 0 ? Level.INFO : Level.DEBUG,
                    run,
                    table,
                    message);
        }
        if (outcome.message() != null) {
            log(outcome.status().isBad() ? Level.ERROR : Level.INFO, run, table, outcome.message());
        }
    }

    private static void log(Level level, Run run, String table, String message) {
        MDC.put("table", table);
        MDC.put("runId", run.id());
        try {
            LOG.log(level, (table + ": " + message).replaceAll("\\p{Cc}", " "));
        } finally {
            MDC.remove("table");
            MDC.remove("runId");
        }
    }
}
