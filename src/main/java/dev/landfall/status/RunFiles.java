package dev.landfall.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.landfall.pipeline.Shard;
import dev.landfall.target.DamagedStateException;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StateFormat;
import dev.landfall.util.Json;
import dev.landfall.util.Names;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A pipeline's runs of the last 30 days, as gzipped JSON Lines at the root. A file is never changed: several are joined into
 * a new one and then deleted, so processes that share a shard lose none of each other's runs. A run can be in two files.
 */
public final class RunFiles {

    public static final int DAYS_KEPT = 30;

    private static final int JOINED_AT_ONCE = 20;

    /** The names of these components are the state format. */
    public record Line(int format, String table, RunEntry run) {}

    /** How often a file's runs have been joined. */
    enum Stage {
        /** Its runs may not be in the status file yet. */
        NEW,
        SAVED,
        JOINED,
        DAY
    }

    /** {@code shard} is empty or starts with an at sign. {@code day} is the one on which its runs were first written. */
    record File(String name, String shard, LocalDate day, Stage stage) {}

    private final PipelineFiles files;
    private final String stem;
    private final String shard;
    private final Pattern names;

    RunFiles(PipelineFiles files, String pipeline, Shard shard) {
        this.files = files;
        this.stem = "_landfall_runs_" + pipeline;
        this.shard = shard.count() == 1 ? "" : "@" + shard;
        this.names = Pattern.compile(Pattern.quote(stem)
                + "(@[^_]+|)_(\\d{4}-\\d\\d-\\d\\d)_(new|saved|joined|day)_[0-9a-f-]+\\.jsonl\\.gz");
    }

    /** Of every shard. */
    List<File> among(List<String> listed) {
        return listed.stream()
                .map(names::matcher)
                .filter(Matcher::matches)
                .map(name -> new File(
                        name.group(),
                        name.group(1),
                        LocalDate.parse(name.group(2)),
                        Stage.valueOf(name.group(3).toUpperCase(Locale.ROOT))))
                .toList();
    }

    boolean isOwn(File file) {
        return file.shard.equals(shard);
    }

    /** False if it has been joined with others since it was listed. Of a damaged file, it gives what can be read. */
    boolean read(File file, Consumer<Line> consumer) {
        Optional<byte[]> content = files.read(file.name);
        if (content.isPresent()) {
            try (BufferedReader lines = new BufferedReader(
                    new InputStreamReader(new GZIPInputStream(new ByteArrayInputStream(content.get())), UTF_8))) {
                lines.lines()
                        .forEach(
                                line -> consumer.accept(StateFormat.read(line.getBytes(UTF_8), Line.class, file.name)));
            } catch (IOException | UncheckedIOException | DamagedStateException e) {
                // No landing depends on it.
            }
        }
        return content.isPresent();
    }

    /** {@code filler} hands over the lines. */
    File write(LocalDate day, Stage stage, Consumer<Consumer<Line>> filler) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        try (PrintStream out = new PrintStream(new GZIPOutputStream(content), false, UTF_8)) {
            filler.accept(line -> {
                out.writeBytes(Json.compact(line));
                out.write('\n');
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        File file = new File(
                "%s%s_%s_%s_%s.jsonl.gz".formatted(stem, shard, day, Names.fold(stage.name()), UUID.randomUUID()),
                shard,
                day,
                stage);
        files.write(file.name, content.toByteArray());
        return file;
    }

    /** Keeps their number small, once the status file has all the runs of {@code known}. Returns the shard's files after that. */
    List<File> tidy(Collection<File> known, LocalDate today) {
        List<File> left = new ArrayList<>();
        known.stream().collect(groupingBy(File::day)).forEach((day, all) -> {
            List<File> own = all.stream().filter(this::isOwn).toList();
            if (day.isBefore(today.minusDays(DAYS_KEPT))) {
                all.forEach(file -> files.delete(file.name));
            } else if (day.isBefore(today)) {
                left.addAll(
                        own.size() == 1 && own.get(0).stage != Stage.NEW ? own : join(own, file -> true, 1, Stage.DAY));
            } else {
                left.addAll(join(
                        join(own, file -> file.stage == Stage.NEW, 1, Stage.SAVED),
                        file -> file.stage == Stage.SAVED,
                        JOINED_AT_ONCE,
                        Stage.JOINED));
            }
        });
        return left;
    }

    private List<File> join(List<File> ofDay, Predicate<File> isWanted, int fewest, Stage into) {
        List<File> parts = ofDay.stream().filter(isWanted).toList();
        if (parts.size() < fewest) {
            return ofDay;
        }
        Set<Long> seen = new HashSet<>();
        File joined = write(
                parts.get(0).day,
                into,
                out -> parts.forEach(part -> read(part, line -> {
                    if (seen.add(Hashing.xxh3_64().hashCharsToLong(line.table + "/" + line.run.runId()))) {
                        out.accept(line);
                    }
                })));
        parts.forEach(part -> files.delete(part.name));
        return Stream.concat(ofDay.stream().filter(isWanted.negate()), Stream.of(joined))
                .toList();
    }
}
