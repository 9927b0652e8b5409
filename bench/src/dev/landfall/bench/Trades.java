package dev.landfall.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Landed;
import dev.landfall.support.Project;
import dev.landfall.support.TestDatabase;
import dev.landfall.util.duckdb.DuckDb;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** The table that most benchmarks use: a fact table with the usual mix of types. */
final class Trades {

    static final String COLUMNS =
            "trade_key bigint PRIMARY KEY, trade_ref varchar(24), trade_date date, counterparty_key int, metal varchar(16), side char(1),"
                    + " quantity_mt decimal(18,3), price_usd decimal(18,4), fx_rate double precision, is_hedged boolean, remark text, modified_at %s";

    private Trades() {}

    /** A table of that name which the database already has is used as it is. */
    static TestDatabase in(TestDatabase db, long rows) {
        if (db.select("SELECT to_regclass('fact_trade')").equals(List.of("NULL"))) {
            db.execute(
                    "CREATE TABLE fact_trade (" + COLUMNS.formatted("timestamptz") + ")",
                    "SELECT setseed(0)",
                    """
                    INSERT INTO fact_trade SELECT k, to_char(k, '"TR-"FM0000000000'), at::date, ceil(random() * 2000),
                      split_part('Tin,Zinc,Lead,Nickel,Copper,Aluminium', ',', ceil(random() * 6)::int), substr('BS', ceil(random() * 2)::int, 1),
                      random() * 5000, random() * 30000 + 1500, random() + 0.5 + nullif(k %% 10, 0) * 0, random() > 0.3,
                      'Lot ' || md5(k::text) || nullif(repeat('x', (random() > 0.3)::int), 'x'), at
                    FROM generate_series(1, %d) k, to_timestamp(1.5e9 + k * 17.28) at""".formatted(rows),
                    "CREATE INDEX ON fact_trade (modified_at)",
                    "VACUUM (FREEZE, ANALYZE) fact_trade");
        }
        assertThat(db.select("SELECT max(trade_key) FROM fact_trade")).containsExactly("" + rows);
        return db;
    }

    static void export(TestDatabase db, String select, String options, Path file) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection(db.url(), db.user(), null);
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY (" + select + ") TO STDOUT " + options, out);
        }
    }

    /** A sum for each column. They are equal for Parquet files with the same rows, even if one has its decimals as text or doubles. */
    static Map<String, String> digest(String glob) {
        String sums = Stream.of(
                        "trade_ref",
                        "trade_date::DATE",
                        "counterparty_key::INT",
                        "metal::VARCHAR",
                        "side::VARCHAR",
                        "quantity_mt::DECIMAL(18,3)",
                        "price_usd::DECIMAL(18,4)",
                        "fx_rate::VARCHAR::DOUBLE",
                        "is_hedged::BOOLEAN",
                        "remark::VARCHAR",
                        "epoch_us(modified_at::TIMESTAMPTZ)")
                .map(value -> "sum(hash(trade_key::BIGINT, %s)) AS %s".formatted(value, DuckDb.identifier(value)))
                .collect(joining(", "));
        return Landed.query("SELECT count(*) AS n, %s FROM read_parquet('%s')".formatted(sums, glob))
                .get(0);
    }

    static String files(Project project) {
        return project.landed().folder() + "/0*.parquet";
    }
}
