package dev.landfall.target.delta;

import dev.landfall.data.Schema;
import dev.landfall.parquet.EncodedFile;
import dev.landfall.parquet.FileLimits;
import dev.landfall.parquet.FileRanges;
import dev.landfall.parquet.ParquetReader;
import dev.landfall.parquet.RollingEncoder;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.FileStats;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** A data file that has been encoded, and is still on the temporary disk. */
record NewFile(EncodedFile encoded, FileStats stats) {
    /** Without it, Spark cannot tell which calendar a file uses, and refuses dates before 1582 and times before 1900. */
    private static final Map<String, String> FOOTER = Map.of("org.apache.spark.version", "3.5.0");

    static RollingEncoder encoder(Schema schema, FileLimits limits, TempFolder temp, Consumer<NewFile> finished) {
        return new RollingEncoder(
                schema,
                limits,
                FOOTER,
                temp,
                file -> finished.accept(
                        new NewFile(file, FileStats.describe(new ParquetReader(FileRanges.of(file.path())), schema))));
    }

    /** {@code upload} returns its path in the table's folder. The local file is deleted. */
    AddFile store(Function<Path, String> upload, Instant now) {
        String path = upload.apply(encoded.path());
        TempFolder.discard(encoded.path());
        return new AddFile(
                path, Map.of(), encoded.bytes(), now.toEpochMilli(), true, stats.forAllReaders(), stats.asTags(), null);
    }
}
