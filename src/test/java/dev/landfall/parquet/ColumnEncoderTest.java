package dev.landfall.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Landed;
import dev.landfall.support.StrictReader;
import dev.landfall.table.Column;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Schema;
import dev.landfall.table.Scratch;
import dev.landfall.table.ValueWriter;
import dev.landfall.table.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.example.data.Group;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random columns of every type, read back by two readers, with statistics that DuckDB filters by. */
class ColumnEncoderTest {
    @AutoClose
    private final Scratch scratch = new Scratch();

    private static String value(ColumnType type, long seed) {
        Random random = new Random(seed * 7919);
        return switch (type.kind()) {
            case BOOLEAN -> "" + random.nextBoolean();
            case INT -> "" + random.nextInt();
            case LONG -> "" + random.nextLong();
            case FLOAT, DOUBLE -> (random.nextInt(200_000) - 100_000) + ".5";
            case DECIMAL ->
                new BigDecimal(new BigInteger(1 + random.nextInt(type.precision() * 3), random), type.scale())
                        .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1))
                        .toPlainString();
            case STRING, BINARY ->
                "aéz".repeat(random.nextInt(4)) + Long.toString(random.nextLong() >>> random.nextInt(64), 36);
            case DATE -> LocalDate.ofEpochDay(random.nextInt(200_000) - 100_000).toString();
            case TIMESTAMP -> LocalDate.ofEpochDay(random.nextInt(200_000) - 100_000) + " 10:11:12";
        };
    }

    /** The number of distinct values moves in stretches, so a dictionary pays, fills up or never starts. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "boolean",
                "int",
                "long",
                "float",
                "double",
                "decimal(2,1)",
                "decimal(11,2)",
                "decimal(18,4)",
                "decimal(19,2)",
                "decimal(38,10)",
                "string",
                "date",
                "timestamp"
            })
    void roundTrips(String typeName) {
        ColumnType type = ColumnType.parse(typeName);
        for (List<Integer> stretches : List.of(
                List.of(1), List.of(5, 300, 0, 5), List.of(0, 9), List.of(40, 999_999, 999_999, 3), List.of(999_999))) {
            Random random = new Random(stretches.hashCode());
            List<String> values = new ArrayList<>();
            for (int distinct : stretches) {
                IntStream.range(0, 17_000)
                        .forEach(row -> values.add(
                                distinct == 0 || random.nextInt(9) == 0
                                        ? "NULL"
                                        : value(type, random.nextInt(distinct))));
            }
            Path file = encode(type, values);
            String text =
                    type.kind() == ColumnType.Kind.TIMESTAMP ? "make_timestamp(epoch_us(%s))::VARCHAR" : "%s::VARCHAR";
            assertThat(
                            Landed.query("SELECT " + text.formatted("v") + " AS v FROM read_parquet('" + file + "')")
                                    .stream()
                                    .map(row -> row.get("v"))
                                    .toList())
                    .isEqualTo(values);
            List<Group> strict = StrictReader.rows(file);
            assertThat(strict.stream()
                            .map(row -> row.getFieldRepetitionCount(0) == 0)
                            .toList())
                    .isEqualTo(values.stream().map("NULL"::equals).toList());
            assertThat(Landed.query("""
                    SELECT cast_to_type(stats_min_value, least) = least AND cast_to_type(stats_max_value, greatest) = greatest AND stats_null_count = nulls AS right
                    FROM parquet_metadata('%1$s'), (SELECT list_min(list(v)) AS least, list_max(list(v)) AS greatest, len(list_filter(list(v), x -> x IS NULL)) AS nulls FROM read_parquet('%1$s'))""".formatted(file))).containsExactly(Map.of("right", "true"));
        }
    }

    /** Every other row of each batch is left out. */
    private Path encode(ColumnType type, List<String> values) {
        List<EncodedFile> files = new ArrayList<>();
        Schema schema = new Schema(List.of(new Column("v", type)), List.of());
        try (RollingEncoder encoder =
                new RollingEncoder(schema, new FileLimits(1_000_000, Long.MAX_VALUE), scratch, files::add)) {
            for (int start = 0; start < values.size(); start += 500) {
                ValueWriter writer = new ValueWriter(type);
                Selection chosen = new Selection();
                for (String value : values.subList(start, start + 500)) {
                    writer.putString(value(type, -start));
                    chosen.add(writer.vector().size(), Marker.UPSERT);
                    if (value.equals("NULL")) {
                        writer.putNull();
                    } else {
                        writer.putString(value);
                    }
                }
                encoder.write(new Vector[] {writer.vector()}, chosen);
            }
            encoder.finish();
        }
        return files.get(0).path();
    }
}
