package dev.landfall.engine;

import static java.util.Objects.requireNonNull;

import dev.landfall.sql.Row;
import dev.landfall.sql.SqlBatch;
import dev.landfall.sql.SqlCall;
import dev.landfall.sql.StatementResults;
import dev.landfall.util.Failure;
import dev.landfall.util.SqlTransaction;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.component.sql.RowMapperFactory;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.component.sql.SqlConstants;
import org.apache.camel.component.sql.SqlPrepareStatementStrategy;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** What the {@code sql} route calls. */
public final class Statements {
    private static final String BATCH = "SqlBatch";
    private static final String CALL = "SqlCall";

    private Statements() {}

    /** Quarkus has no extension for the component at this version. */
    public static void addTo(CamelContext camel) {
        SqlComponent component = new SqlComponent();
        component.setAutowiredEnabled(false);
        // An endpoint must have one, though each exchange brings its own.
        component.setDataSource(new SingleConnectionDataSource());
        component.setRowMapperFactory(new AsText());
        component.setUsePlaceholder(false);
        camel.addComponent("landfall-sql", component);
        camel.getRegistry().bind("statements", new Statements());
        camel.getRegistry().bind("byPosition", new ByPosition());
    }

    public void begin(Exchange exchange) {
        SqlBatch batch = exchange.getMessage().getBody(SqlBatch.class);
        exchange.setProperty(BATCH, batch);
        batch.transaction = batch.opener.get();
    }

    public void prepare(Exchange exchange) {
        SqlCall call = exchange.getMessage().getBody(SqlCall.class);
        exchange.setProperty(CALL, call);
        exchange.getMessage().removeHeaders("CamelSql*");
        exchange.getMessage().setHeader(SqlConstants.SQL_QUERY, call.text());
        exchange.getMessage()
                .setHeader(
                        SqlConstants.SQL_DATA_SOURCE,
                        new SingleConnectionDataSource(transaction(exchange).connection(), false));
    }

    public void collect(Exchange exchange) {
        SqlBatch batch = batch(exchange);
        long changed = exchange.getMessage().getHeader(SqlConstants.SQL_UPDATE_COUNT, -1L, Long.class);
        batch.changed += Math.max(0, changed);
        if (exchange.getMessage().getBody() instanceof List<?> rows) {
            batch.rows.clear();
            rows.forEach(row -> batch.rows.add((Row) row));
        }
    }

    public boolean givesSeveralResults(Exchange exchange) {
        return transaction(exchange).givesSeveralResults();
    }

    /** Camel's component reads only a statement's first result, and would miss an error behind it. */
    public void runToEnd(Exchange exchange) throws SQLException {
        StatementResults results = StatementResults.of(transaction(exchange).connection(), call(exchange));
        exchange.getMessage().setHeader(SqlConstants.SQL_UPDATE_COUNT, results.changed());
        exchange.getMessage().setBody(results.rows());
        transaction(exchange).requireIntact(call(exchange).what());
    }

    /** Spring's own message would quote the whole statement. */
    public void explain(Exchange exchange) {
        Throwable error = exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        throw Failure.in(error)
                .orElseGet(() -> Failure.causes(error)
                        .filter(SQLException.class::isInstance)
                        .findFirst()
                        .map(cause ->
                                transaction(exchange).explain(call(exchange).what(), (SQLException) cause))
                        .orElseGet(() -> Failure.of(error)));
    }

    public void commit(Exchange exchange) {
        transaction(exchange).commit();
    }

    public void end(Exchange exchange) {
        try (SqlTransaction over = batch(exchange).transaction) {
            batch(exchange).transaction = null;
        }
    }

    private static SqlBatch batch(Exchange exchange) {
        return exchange.getProperty(BATCH, SqlBatch.class);
    }

    private static SqlCall call(Exchange exchange) {
        return exchange.getProperty(CALL, SqlCall.class);
    }

    private static SqlTransaction transaction(Exchange exchange) {
        return requireNonNull(batch(exchange).transaction);
    }

    /** Camel's own strategy would take text in a string or a comment for a parameter, or an expression. */
    private static final class ByPosition implements SqlPrepareStatementStrategy {
        @Override
        public String prepareQuery(String query, boolean named, Exchange exchange) {
            return query;
        }

        @Override
        public Iterator<?> createPopulateIterator(
                String query, String prepared, int expected, Exchange exchange, Object body) {
            return call(exchange).values().iterator();
        }

        @Override
        public void populateStatement(PreparedStatement statement, Iterator<?> values, int expected)
                throws SQLException {
            SqlCall.bind(statement, values);
        }
    }

    private static final class AsText implements RowMapperFactory {
        @Override
        public RowMapper<Row> newColumnRowMapper() {
            return Row::read;
        }

        @Override
        public RowMapper<Row> newBeanRowMapper(Class<?> type) {
            return newColumnRowMapper();
        }
    }
}
