import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs each line of its input in Spark. It prints the rows, and then a line that starts with a dot. */
public final class SparkSql {
    public static void main(String... args) throws IOException {
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        SparkSession spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.sql.warehouse.dir", args[0])
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.datetime.java8API.enabled", true)
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1)
                .config("spark.sql.codegen.wholeStage", false)
                .config("spark.databricks.delta.snapshotPartitions", 1)
                .config("spark.databricks.delta.retentionDurationCheck.enabled", false)
                .getOrCreate();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String sql = in.readLine(); sql != null; sql = in.readLine()) {
            try {
                for (Row row : spark.sql(sql).collectAsList()) {
                    out.println(IntStream.range(0, row.length())
                            .mapToObj(column -> text(row.get(column)))
                            .collect(joining("|")));
                }
                out.println(".");
            } catch (Exception e) {
                out.println("." + e.toString().replace('\n', ' '));
            }
        }
        spark.stop();
    }

    private static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value == null ? "NULL" : value.toString();
    }
}
