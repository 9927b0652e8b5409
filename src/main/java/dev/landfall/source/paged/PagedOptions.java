package dev.landfall.source.paged;

import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.file.format.DialectOptions;
import dev.landfall.source.file.format.FileDialect;
import java.util.List;
import java.util.stream.Stream;

/** The options that all paged sources share. {@code showsValues} is false if a step hides columns. */
public record PagedOptions(FileDialect dialect, WatermarkFormat watermarkFormat, boolean showsValues) {

    public static final List<RouteOption> OPTIONS = Stream.of(
                    List.of(WatermarkFormat.OPTION), DialectOptions.OF_JSON, DialectOptions.OF_VALUES)
            .flatMap(List::stream)
            .toList();

    public static PagedOptions read(Options options, boolean hidesColumns) {
        if (!options.has("keys") && ReadOptions.writeMode(options).needsKey()) {
            options.problem("keys", "This source declares no key. Add keys, or " + ReadOptions.WITHOUT_KEY + ".");
        }
        return new PagedOptions(DialectOptions.read(options), WatermarkFormat.read(options), !hidesColumns);
    }
}
