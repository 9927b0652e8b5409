package dev.landfall.engine;

import dev.landfall.source.Connector;
import dev.landfall.source.jdbc.Database;
import java.sql.Connection;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.component.sql.DefaultRowMapperFactory;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.component.sql.stored.SqlStoredComponent;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.AbstractDataSource;

/** Gives the user's own routes Camel's SQL components, and each database connection as a data source of its name. */
final class OwnSql {

    private OwnSql() {}

    /** Quarkus has no extension for the components at this version. */
    static void addTo(CamelContext camel, Map<String, Connector> connectors) {
        SqlComponent sql = new SqlComponent();
        SqlStoredComponent stored = new SqlStoredComponent();
        sql.setRowMapperFactory(new DefaultRowMapperFactory() {
            @Override
            public RowMapper<?> newColumnRowMapper() {
                return new ExactRowMapper();
            }
        });
        sql.setAutowiredEnabled(false);
        stored.setAutowiredEnabled(false);
        camel.addComponent("sql", sql);
        camel.addComponent("sql-stored", stored);
        connectors.forEach((name, connector) -> {
            if (connector instanceof Database database) {
                camel.getRegistry().bind(BEAN_PREFIX + name, DataSource.class, new Unpooled(database));
            }
        });
    }

    /** Apart from the names of Landfall's own beans. */
    private static final String BEAN_PREFIX = "connections.";

    /** What a route does to its session must not reach the pool. */
    private static final class Unpooled extends AbstractDataSource {

        private final Database database;

        Unpooled(Database database) {
            this.database = database;
        }

        @Override
        public Connection getConnection() {
            return database.connectOutsidePool();
        }

        @Override
        public Connection getConnection(String username, String password) {
            return getConnection();
        }
    }
}
