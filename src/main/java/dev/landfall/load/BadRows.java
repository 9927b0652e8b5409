package dev.landfall.load;

import static java.util.Objects.requireNonNullElse;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.landfall.data.BadRow;
import dev.landfall.data.BadRowHandler;
import dev.landfall.pipeline.Safeguards;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of one pass that cannot land: a few for its failure to name, or all for the rejects table. Thread-safe. */
final class BadRows implements BadRowHandler {

    private static final long MOST_CHARACTERS = 32_000_000;

    private final Safeguards rules;
    private final Supplier<RejectsTable> table;
    private final RunContext run;
    private final int allowed;
    private final List<BadRow> reported = new ArrayList<>();
    private final Map<Long, BadRow> unstored = new LinkedHashMap<>();
    private final Set<Long> met = new HashSet<>();

    /** Tells rows apart that look the same. */
    private final Map<Long, Integer> copies = new HashMap<>();

    private long @Nullable [] known;
    private long characters;
    private long fresh;
    private long stored;
    private @Nullable Long total;
    private volatile boolean failsPass;

    /** The run has quarantined {@code before} rows in its earlier passes. */
    BadRows(Safeguards rules, Supplier<RejectsTable> table, RunContext run, long before) {
        this.rules = rules;
        this.table = table;
        this.run = run;
        this.allowed = rules.maxBadRows() - (int) before;
    }

    /** Before the source is read, for the first time or again. */
    synchronized BadRows forNewRead() {
        copies.clear();
        return this;
    }

    @Override
    public synchronized void accept(BadRow row) {
        if (rules.quarantines()) {
            quarantine(row);
            return;
        }
        failsPass = true;
        if (reported.size() < BadRow.MOST_REPORTED) {
            reported.add(row);
        }
        if (reported.size() == BadRow.MOST_REPORTED) {
            requireNone();
        }
    }

    private void quarantine(BadRow row) {
        if (known == null) {
            known = table.get().ids();
            total = (long) known.length;
        }
        long id = idOf(row);
        if (met.add(id) && Arrays.binarySearch(known, id) < 0) {
            unstored.put(id, row);
            characters += String.valueOf(row.record()).length()
                    + 3L * row.problem().full().length();
            fresh++;
        }
        String refusal = fresh > allowed
                ? "More than %s cannot land, so the run stopped. Mend the cause, or raise maxBadRows."
                        .formatted(Formats.count(rules.maxBadRows(), "new row"))
                : met.size() > BadRow.MOST_IN_A_PASS || characters > MOST_CHARACTERS
                        ? "Over 100,000 rows, or 32 MB of them, cannot land, which is too many to quarantine. Mend the cause."
                        : null;
        if (refusal != null) {
            throw new Failure(Message.format("%s The last: %s", refusal, row.problem()), null);
        }
    }

    /** It is stored, so what goes into it is part of the state format. A row's place is left out, since that can shift. */
    private long idOf(BadRow row) {
        long content = Hashing.xxh3_64()
                .hashStream()
                .putString(row.file())
                .putString(requireNonNullElse(row.column(), ""))
                .putString(row.identity())
                .getAsLong();
        return Hashing.xxh3_64().hashLongLongToLong(content, copies.merge(content, 1, Integer::sum));
    }

    /** Whether the pass reads on only to find more of them, and commits nothing. */
    boolean failsPass() {
        return failsPass;
    }

    synchronized void requireNone() {
        if (failsPass) {
            throw new Failure(BadRow.describe(reported), null);
        }
    }

    /** Before each commit of the good rows, so that no crash can lose a bad one. */
    synchronized void store() {
        if (!unstored.isEmpty() && run.purpose().writes()) {
            total = table.get().append(unstored, run);
            stored += unstored.size();
            unstored.clear();
            characters = 0;
        }
    }

    /** New or not. */
    synchronized long count() {
        return met.size();
    }

    synchronized long stored() {
        return stored;
    }

    /** The rows of the rejects table, if the pass has had to look. */
    synchronized @Nullable Long total() {
        return total;
    }

    synchronized Optional<String> note() {
        if (met.isEmpty()) {
            return Optional.empty();
        }
        String added = fresh == 0 ? "none" : Formats.number(fresh);
        return Optional.of("%s cannot land, %s for the first time. %s %s."
                .formatted(
                        Formats.count(met.size(), "row"),
                        added,
                        fresh > stored ? "A run puts them in" : "See",
                        table.get().name()));
    }
}
