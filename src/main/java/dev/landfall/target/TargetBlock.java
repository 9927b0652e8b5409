package dev.landfall.target;

import dev.landfall.config.ConfigDir;
import dev.landfall.config.Parsers;
import dev.landfall.config.SettingsFile;
import dev.landfall.fabric.FabricSettings;
import dev.landfall.fabric.FabricSettingsReader;
import dev.landfall.parquet.FileLimits;
import dev.landfall.storage.onelake.OneLakeUrl;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The settings of one target: {@code landfall.target}, or a name below {@code landfall.targets}. */
public record TargetBlock(SettingsFile file, ConfigDir dir, String prefix, FabricSettingsReader fabric) {
    private static final long MIB = 1024 * 1024;

    /** What every kind of target has. */
    public static final List<String> COMMON =
            List.of("type", "url", "max-rows-per-file", "max-bytes-per-file", "max-value-bytes");

    public String url() {
        return file.required(prefix + "url").orElse("");
    }

    public <T> Optional<T> value(String name, Function<String, T> parser) {
        return file.value(prefix + name, parser);
    }

    /** Empty for a folder, whose Fabric settings are not read, so that a profile can swap the URL alone. */
    public Optional<FabricSettings> inFabric(Function<String, OneLakeUrl> parser) {
        return OneLakeUrl.isUrl(url()) ? fabric.read(url(), parser) : Optional.empty();
    }

    public FileLimits fileLimits() {
        return new FileLimits(
                value("max-rows-per-file", Parsers.between(1, 1_000_000_000)).orElse(1_000_000),
                value("max-bytes-per-file", Parsers.size(1024, 4096 * MIB)).orElse(128 * MIB));
    }

    public int maxValueBytes() {
        return value("max-value-bytes", Parsers.size(1, 512 * MIB))
                .orElse(16_000_000L)
                .intValue();
    }
}
