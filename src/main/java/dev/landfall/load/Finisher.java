package dev.landfall.load;

import dev.landfall.data.Extract;
import dev.landfall.data.Feed;
import dev.landfall.data.Watermark;
import dev.landfall.load.TableLoad.Reseed;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.load.plan.Pass;
import dev.landfall.load.plan.Plan;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ends a pass with its last commit and a receipt. */
public final class Finisher {
    /** Unless they are quarantined. The pass has read on, to name several at once. */
    public PlannedPass requireNoBadRows(PlannedPass pass) {
        pass.badRows().requireNone();
        return pass;
    }

    public Receipt finish(PlannedPass pass) {
        Extract extract = pass.input().extract();
        Optional<Feed> feed = pass.input().feed();
        Optional<Checkpoint.SourceState> source = stageState(pass);
        pass.keepAlive();
        Checkpoint checkpoint =
                pass.commits().commitLast(source, pass.load().options().overlap());
        Receipt receipt = receipt(pass, checkpoint);
        boolean hasMore = feed.filter(Feed::hasMore).isPresent();
        pass.input().context().finished(receipt, hasMore || pass.plan().isResumed());
        if (pass.purpose().writes()) {
            rowsAfter(pass, checkpoint).ifPresent(pass.input().context()::counted);
            pass.load().destination().noteSource(extract.origin().product());
        }
        return receipt;
    }

    /** Empty where an upsert may have added a row or replaced one, and the target cannot say which. */
    private static Optional<Long> rowsAfter(PlannedPass pass, Checkpoint checkpoint) {
        Plan plan = pass.plan();
        long added = pass.input().context().addedKeys().sum();
        if (pass.writer().rows().isPresent()) {
            return pass.writer().rows();
        } else if (!plan.mapping().landed().keyed()) {
            return Optional.of(checkpoint.rowsSent());
        } else if (!plan.ledgerOptions().unknownIsUnsent()
                || pass.comparison() != null
                || (pass.input().extract().mayRepeatRows() && pass.slices().size() > 1)) {
            return Optional.empty();
        }
        return (plan.base().rowsSent() == 0 ? Optional.of(0L) : pass.guard().rowsBefore())
                .map(before -> before + added);
    }

    private static Optional<Checkpoint.SourceState> stageState(PlannedPass pass) {
        Optional<byte[]> content = pass.input().extract().sourceState();
        if (content.isEmpty()) {
            return pass.commits()
                    .storedSourceState()
                    .filter(any -> pass.input().context().hasReadSourceState());
        }
        try {
            String file = pass.writer().stage(Files.write(pass.temp().newFile(), content.get()));
            return Optional.of(new Checkpoint.SourceState(
                    file, pass.input().feed().flatMap(Feed::newest).orElse(null)));
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
    }

    private static Receipt receipt(PlannedPass pass, Checkpoint checkpoint) {
        Pass read = pass.plan().pass();
        Optional<Comparison> comparison = Optional.ofNullable(pass.comparison());
        List<String> notes = new ArrayList<>(pass.notes());
        pass.input().feed().map(Feed::notes).ifPresent(notes::addAll);
        notes.addAll(pass.writer().notes());
        notes.addAll(pass.input().context().notes());
        pass.badRows().note().ifPresent(notes::add);
        long rejected = pass.badRows().count();
        comparison.map(Comparison::notes).ifPresent(notes::addAll);
        return new Receipt(
                (pass.plan().isResumed() ? "resumed " : "") + read.kind().label(),
                read.window(),
                read.from() == null ? null : read.from().value().toString(),
                checkpoint.watermark().map(Watermark::toString).orElse(null),
                pass.commits().counts().plus(new Counts(rejected, 0, 0, 0, 0, 0, rejected)),
                notes,
                comparison.map(Comparison::result).orElse(null),
                null);
    }

    /** For a source that has not yet shown any columns. */
    public Receipt finishEmpty(PassInput input) {
        TableLoad load = input.load();
        Optional<Feed> feed = input.feed();
        List<String> notes = feed.map(Feed::notes).orElse(List.of("The source has given no row yet."));
        if (load.reseed() != Reseed.NOT_DUE || load.run().purpose().compares()) {
            throw new Failure((feed.isPresent() ? "No file can be read" : "No column is known")
                    + ", so nothing was done. "
                    + Stream.concat(load.skipReasons().stream(), notes.stream()).collect(Collectors.joining(" ")));
        }
        Receipt receipt = Receipt.of("nothing yet").withNotes(notes);
        input.context().finished(receipt, feed.filter(Feed::hasMore).isPresent());
        return receipt;
    }

    /** After the user's route has ended. */
    public TableLoad requireReceipt(TableLoad load) {
        load.passSucceeded(load.pass().requireResult().leavesWork());
        return load;
    }

    public TableLoad requireNoBadFiles(TableLoad load) {
        load.skippedFiles().requireNoneBad();
        return load;
    }
}
