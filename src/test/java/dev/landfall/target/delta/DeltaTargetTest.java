package dev.landfall.target.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.parquet.FileLimits;
import dev.landfall.storage.LocalStorage;
import dev.landfall.storage.Storage;
import dev.landfall.support.DeltaReader;
import dev.landfall.support.Landed;
import dev.landfall.support.StrictReader;
import dev.landfall.support.Unchecked;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.Target;
import dev.landfall.target.TargetContract;
import dev.landfall.util.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

class DeltaTargetTest extends TargetContract {
    @Override
    protected Store newStore(Path folder) {
        Storage real = new LocalStorage(folder);
        DeltaSettings settings = new DeltaSettings(
                Optional.of(folder),
                Optional.empty(),
                new FileLimits(10, Long.MAX_VALUE),
                100,
                null,
                Duration.ofDays(7));
        Path table = folder.resolve("s/t");
        return new Store() {
            @Override
            public Target open(int writer, Calls calls) {
                Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofHours(writer));
                return new DeltaTarget(
                        new Lakehouse(calls.around(real), settings, "p", new ClaimHolder("host" + writer, 1, 1), clock),
                        null);
            }

            /** A merge would hide a repeat, so this is every file that the log has ever added. */
            @Override
            public List<Long> upserted() {
                List<Long> ids = new Landed(table.resolve("_delta_log"))
                        .names().stream()
                                .filter(name -> name.endsWith(".json"))
                                .flatMap(name ->
                                        Unchecked.get(() -> Files.readAllLines(table.resolve("_delta_log/" + name)))
                                                .stream())
                                .map(line -> Unchecked.get(() -> Json.MAPPER.readTree(line)))
                                .filter(action -> action.has("add"))
                                .flatMap(action ->
                                        StrictReader.rows(table.resolve(
                                                        action.at("/add/path").asText()))
                                                .stream())
                                .map(row -> row.getLong("id", 0))
                                .toList();
                assertThat(new DeltaReader(table).rows()).map(Long::valueOf).containsExactlyInAnyOrderElementsOf(ids);
                return ids;
            }

            @Override
            public void assertTidy() {
                assertThat(new Landed(table.resolve("_landfall")).names())
                        .as("the state and the one file that it keeps")
                        .hasSize(2);
            }
        };
    }
}
