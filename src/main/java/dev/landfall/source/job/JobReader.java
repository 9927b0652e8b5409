package dev.landfall.source.job;

import dev.landfall.source.SourceContext;
import dev.landfall.source.file.format.BadFileException;
import dev.landfall.source.file.format.PlainCsv;
import dev.landfall.source.http.ApiClient;
import dev.landfall.util.Failure;
import dev.landfall.util.JobPoller;
import dev.landfall.util.Names;
import dev.landfall.util.Retry;
import dev.landfall.util.TempFolder;
import dev.landfall.util.http.Response;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Waits for a job and reads its pages. It ends well only if the rows are as many as the job has counted. */
public record JobReader(ApiClient api, JobKind.JobLimits limits, SourceContext context) {
    private static final int MOST_EMPTY_PAGES = 10;

    /** Returns the job's count of rows. */
    public long await(Job job) {
        String what = "The job on connection '" + api.name() + "'";
        JobPoller.Limits wait = new JobPoller.Limits(what, limits.timeout(), "jobTimeout", Duration.ZERO);
        return JobPoller.await(job::poll, wait, context.cancellation(), job::cancel);
    }

    /** Hands over the file at each of its rows, whose columns are {@code names}. */
    public void read(Job job, List<String> names, Consumer<PlainCsv> rows) {
        long total = await(job);
        long read = 0;
        try (TempFolder temp = new TempFolder()) {
            Path file = temp.newFile();
            Response page = null;
            for (int empty = 0; total > 0 && read <= total && empty < MOST_EMPTY_PAGES; ) {
                page = fetch(job, page, read, total, file).orElse(null);
                if (page == null) {
                    break;
                }
                long found = parse(file, names, read == 0, rows);
                long declared = job.rowsIn(page).orElse(found);
                if (found != declared) {
                    throw invalidResult(
                            "a page has %d rows of the %d that it promised".formatted(found, declared), null);
                }
                read += found;
                empty = found == 0 ? empty + 1 : 0;
            }
        }
        if (read != total) {
            throw invalidResult("its pages have %d rows, but the job counted %d".formatted(read, total), null);
        }
    }

    /** Through the disk, so that a page which breaks off is asked for again before any of its rows has been used. */
    private Optional<Response> fetch(Job job, @Nullable Response previous, long read, long total, Path file) {
        return new Retry(api.settings().retries()).call(() -> {
            context.cancellation().throwIfCancelled();
            Optional<Response> page = job.page(previous, read, total);
            page.ifPresent(response -> save(response, file));
            return page;
        });
    }

    private void save(Response page, Path file) {
        byte last = api.save(page, file);
        // A body that ends only by its connection closing shows a cut in no other way.
        boolean framed = page.isGzip()
                || page.header("Transfer-Encoding").isPresent()
                || page.header("Content-Length").isPresent();
        if (!framed && last != '\n') {
            throw api.broken(new EOFException("a page was cut off"));
        }
    }

    /** Only the first page is known to have a header. */
    private long parse(Path file, List<String> names, boolean needsHeader, Consumer<PlainCsv> rows) {
        List<String> header = names.stream().map(Names::fold).toList();
        long count = 0;
        try (PlainCsv csv = PlainCsv.exact(file)) {
            for (boolean first = true; csv.next(); first = false) {
                boolean isHeader =
                        first && csv.texts().stream().map(Names::fold).toList().equals(header);
                if (first && needsHeader && !isHeader) {
                    throw invalidResult("its columns are not those that were asked for", null);
                } else if (csv.width() != names.size()) {
                    throw invalidResult(
                            "a row has %d values in place of %d".formatted(csv.width(), names.size()), null);
                } else if (!isHeader) {
                    rows.accept(csv);
                    count++;
                }
            }
        } catch (BadFileException | CharacterCodingException e) {
            throw invalidResult("a page is not whole CSV in UTF-8, or has a row of over 16 MiB", e);
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
        return count;
    }

    private Failure invalidResult(String problem, @Nullable Throwable cause) {
        return Failure.transientFailure(
                "The result from connection '%s' cannot be trusted: %s. Nothing of it has landed; run again."
                        .formatted(api.name(), problem),
                cause);
    }
}
