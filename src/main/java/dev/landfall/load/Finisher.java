package dev.landfall.load;

import dev.landfall.data.Extract;
import dev.landfall.data.Feed;
import dev.landfall.data.Watermark;
import dev.landfall.load.TableLoad.Reseed;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.load.plan.Pass;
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
    public Receipt finish(PlannedPass pass) {
        Extract extract = pass.input().extract();
        Optional<Feed> feed = pass.input().feed();
        Optional<Checkpoint.SourceState> source = feed.flatMap(known -> stageState(pass, known));
        pass.keepAlive();
        Receipt receipt = receipt(
                pass, pass.commits().commitLast(source, pass.load().options().overlap()));
        boolean hasMore = feed.filter(Feed::hasMore).isPresent();
        pass.input().context().finished(receipt, hasMore || pass.plan().isResumed());
        if (pass.purpose().writes()) {
            pass.load().destination().noteSource(extract.origin().product());
        }
        return receipt;
    }

    private static Optional<Checkpoint.SourceState> stageState(PlannedPass pass, Feed feed) {
        Optional<byte[]> content = feed.memo();
        if (content.isEmpty()) {
            return pass.commits().storedMemo();
        }
        try {
            String file = pass.writer().stage(Files.write(pass.temp().newFile(), content.get()));
            return Optional.of(new Checkpoint.SourceState(file, feed.newest().orElse(null)));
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
        comparison.map(Comparison::notes).ifPresent(notes::addAll);
        return new Receipt(
                (pass.plan().isResumed() ? "resumed " : "") + read.kind().label(),
                read.window(),
                read.from() == null ? null : read.from().value().toString(),
                checkpoint.watermark().map(Watermark::toString).orElse(null),
                pass.commits().counts(),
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
