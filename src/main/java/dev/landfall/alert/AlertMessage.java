package dev.landfall.alert;

import java.time.Instant;
import java.util.List;

/**
 * What one card says.
 *
 * @param reminder whether every failure in it has been posted before
 */
public record AlertMessage(
        String pipeline, List<Failed> failed, List<String> recovered, List<Notice> notices, boolean reminder) {

    /** Something to know of a table that need not have failed. */
    public record Notice(String table, String text) {}

    public record Failed(String table, String error, String window, String runId, Instant since) {}
}
