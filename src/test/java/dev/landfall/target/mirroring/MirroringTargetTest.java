package dev.landfall.target.mirroring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.parquet.FileLimits;
import dev.landfall.storage.LocalStorage;
import dev.landfall.storage.Storage;
import dev.landfall.support.Landed;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.Target;
import dev.landfall.target.TargetContract;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

class MirroringTargetTest extends TargetContract {
    @Override
    protected Store newStore(Path zone) {
        Storage real = new LocalStorage(zone);
        StrictConsumer fabric = new StrictConsumer(zone.resolve(TABLE.folder()));
        MirroringSettings settings = new MirroringSettings(
                Optional.of(zone),
                Optional.empty(),
                new FileLimits(10, Long.MAX_VALUE),
                100,
                false,
                FileDetection.SEQUENTIAL);
        return new Store() {
            @Override
            public Target open(int writer, Calls calls) {
                Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofHours(writer));
                LandingZone.Writer process = new LandingZone.Writer(
                        "p", new ClaimHolder("host" + writer, 1, 1), clock, FileDetection.SEQUENTIAL, Duration.ZERO);
                return new MirroringTarget(settings, new LandingZone(calls.around(real), process), null);
            }

            @Override
            public void poll() {
                fabric.poll();
            }

            @Override
            public List<Long> upserted() {
                fabric.poll();
                return fabric.applied;
            }

            @Override
            public void assertTidy() {
                assertThat(new Landed(zone.resolve(TABLE.folder())).names())
                        .as("owner, head, record and one state file")
                        .filteredOn(name -> name.startsWith("_landfall_"))
                        .hasSize(4);
            }
        };
    }
}
