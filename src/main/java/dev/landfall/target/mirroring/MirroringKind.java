package dev.landfall.target.mirroring;

import dev.landfall.config.Parsers;
import dev.landfall.fabric.FabricSettings;
import dev.landfall.storage.Storage;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.target.TargetBlock;
import dev.landfall.target.TargetKind;
import dev.landfall.target.TargetSettings;
import dev.landfall.target.inspect.Inspection;
import dev.landfall.target.mirroring.inspect.Inspector;
import java.util.List;
import java.util.Optional;

/** An Open Mirroring landing zone, in a folder or in OneLake. */
public final class MirroringKind implements TargetKind {

    @Override
    public String type() {
        return "mirroring";
    }

    @Override
    public List<String> settings() {
        return List.of("strict-update", "file-detection");
    }

    @Override
    public TargetSettings read(TargetBlock block) {
        Optional<FabricSettings> inFabric = block.inFabric(OneLakeUrl::parse);
        return new MirroringSettings(
                inFabric.isPresent()
                        ? Optional.empty()
                        : Optional.of(block.dir().resolve(block.url())),
                inFabric,
                block.fileLimits(),
                block.maxValueBytes(),
                block.value("strict-update", Parsers::flag).orElse(false),
                block.value("file-detection", Parsers.oneOf(FileDetection.class))
                        .orElse(FileDetection.SEQUENTIAL));
    }

    /** Any folder may be meant as a landing zone, so this kind is listed last. */
    @Override
    public Optional<Inspection> inspect(Storage storage) {
        return Optional.of(Inspector.inspect(storage));
    }
}
