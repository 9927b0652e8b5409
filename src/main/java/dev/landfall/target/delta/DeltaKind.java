package dev.landfall.target.delta;

import dev.landfall.config.Parsers;
import dev.landfall.data.TableName;
import dev.landfall.fabric.FabricSettings;
import dev.landfall.storage.Storage;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.target.TargetBlock;
import dev.landfall.target.TargetKind;
import dev.landfall.target.TargetSettings;
import dev.landfall.target.inspect.Inspection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Delta tables, in a folder or in a Lakehouse. */
public final class DeltaKind implements TargetKind {
    @Override
    public String type() {
        return "delta";
    }

    @Override
    public List<String> settings() {
        return List.of("default-schema", "retention");
    }

    @Override
    public boolean isImpliedBy(String url) {
        return OneLakeUrl.endsInTables(url);
    }

    @Override
    public TargetSettings read(TargetBlock block) {
        Optional<FabricSettings> inFabric = block.inFabric(OneLakeUrl::parseTables);
        return new DeltaSettings(
                inFabric.isPresent()
                        ? Optional.empty()
                        : Optional.of(block.dir().resolve(block.url())),
                inFabric,
                block.fileLimits(),
                block.maxValueBytes(),
                block.value("default-schema", DeltaKind::schemaName).orElse(null),
                block.value("retention", Parsers::duration).orElse(Duration.ofDays(7)));
    }

    private static String schemaName(String text) {
        TableName.check(text);
        return text;
    }

    @Override
    public Optional<Inspection> inspect(Storage storage) {
        return DeltaInspector.inspect(storage);
    }
}
