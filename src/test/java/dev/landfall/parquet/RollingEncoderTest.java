package dev.landfall.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Vector;
import dev.landfall.support.StrictReader;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RollingEncoderTest {
    private static final Schema SCHEMA = new Schema(
            List.of(new Column("id", ColumnType.LONG), new Column("text", ColumnType.STRING)), List.of("id"));

    @AutoClose
    private final TempFolder temp = new TempFolder();

    private List<EncodedFile> encode(FileLimits limits, List<String> texts) {
        List<EncodedFile> files = new ArrayList<>();
        try (RollingEncoder encoder = new RollingEncoder(SCHEMA, limits, temp, files::add)) {
            for (int id = 0; id < texts.size(); id++) {
                ValueWriter key = new ValueWriter(ColumnType.LONG);
                ValueWriter text = new ValueWriter(ColumnType.STRING);
                key.putLong(id);
                text.putString(texts.get(id));
                RowSelection one = new RowSelection();
                one.add(0);
                encoder.write(new Vector[] {key.vector(), text.vector()}, one);
            }
            encoder.finish();
        }
        assertThat(files.stream()
                        .flatMap(file -> StrictReader.rows(file.path()).stream())
                        .map(row -> row.getString("text", 0)))
                .containsExactlyElementsOf(texts);
        return files;
    }

    @Test
    void rollsByRows() {
        assertThat(encode(new FileLimits(3, Long.MAX_VALUE), List.of("a", "b", "c", "d", "e", "f")))
                .map(EncodedFile::rows)
                .containsExactly(3L, 3L);
    }

    @Test
    void rollsByBytesWhenWideRowsFollowNarrowOnes() {
        Random random = new Random(1);
        List<String> texts = IntStream.range(0, 5000)
                .mapToObj(row -> {
                    byte[] noise = new byte[row < 4500 ? 2 : 6000];
                    random.nextBytes(noise);
                    return Base64.getEncoder().encodeToString(noise);
                })
                .toList();
        assertThat(encode(new FileLimits(1_000_000, 500_000), texts))
                .hasSizeBetween(8, 12)
                .allSatisfy(file -> assertThat(file.bytes()).isLessThan(520_000));
    }

    @Test
    void emptyFileHasTheTypesThatFabricTakes() {
        List<Column> columns = Stream.of(
                        "int",
                        "boolean",
                        "long",
                        "float",
                        "double",
                        "decimal(9,2)",
                        "decimal(38,18)",
                        "string",
                        "binary",
                        "date",
                        "timestamp")
                .map(type -> new Column(type.replaceAll("\\W", ""), ColumnType.parse(type)))
                .toList();
        Path file = RollingEncoder.emptyFile(new Schema(columns, List.of("int")), temp)
                .path();
        assertThat(StrictReader.rows(file)).isEmpty();
        assertThat(StrictReader.schema(file)).isEqualToIgnoringWhitespace("""
                message schema {
                  required int32 int;
                  optional boolean boolean;
                  optional int64 long;
                  optional float float columnorder(TYPE_DEFINED_ORDER);
                  optional double double columnorder(TYPE_DEFINED_ORDER);
                  optional fixed_len_byte_array(4) decimal92 (DECIMAL(9,2));
                  optional fixed_len_byte_array(16) decimal3818 (DECIMAL(38,18));
                  optional binary string (STRING);
                  optional binary binary;
                  optional int32 date (DATE);
                  optional int64 timestamp (TIMESTAMP(MICROS,true));
                }""");
    }
}
