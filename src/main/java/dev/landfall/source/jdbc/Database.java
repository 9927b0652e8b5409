package dev.landfall.source.jdbc;

import dev.landfall.data.Batch;
import dev.landfall.data.Origin;
import dev.landfall.data.SourceIdentity;
import dev.landfall.source.Connector;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.Source;
import dev.landfall.source.TableFilter;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.Generic;
import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.source.jdbc.dialect.Sql;
import dev.landfall.source.jdbc.dialect.WireFormat;
import dev.landfall.util.Failure;
import dev.landfall.util.SqlTransaction;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalConnectionFactoryConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pool of one named connection. It connects on first use. */
public final class Database implements Connector {
    /** How long a rejected password is not offered again. Two hundred tables must not lock the account. */
    private static final Duration REJECTION_STANDS = Duration.ofMinutes(1);

    private static final Duration LONGEST_IDLE = Duration.ofMinutes(5);

    public interface ResultReader {
        void read(ResultSet rows) throws SQLException;
    }

    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    private record Rejection(Failure failure, int passwordHash, Instant until) {}

    private final DatabaseSettings settings;
    private final Dialect dialect;
    private final SqlErrors errors;
    private final Semaphore slots;
    private final Semaphore turn = new Semaphore(1, true);
    private final IdleConnectionCheck idleCheck = new IdleConnectionCheck();

    private @Nullable AgroalDataSource pool;
    private @Nullable Rejection rejection;

    /** Hosted and merely compatible databases may refuse to say who they are. They are then not asked again. */
    private volatile boolean identityRefused;

    public Database(DatabaseSettings settings) {
        this.settings = settings;
        this.dialect = settings.ownDriver() != null
                ? new Generic(settings.ownDriver(), settings.url())
                : Dialect.of(settings.url()).orElseThrow().configured(settings.isolation(), settings.binaryCopy());
        this.errors = new SqlErrors(settings, dialect);
        this.slots = new Semaphore(settings.maxConcurrent(), true);
    }

    public DatabaseSettings settings() {
        return settings;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** {@code table} is a quoted name, or empty for a query. */
    SourceIdentity identity(String table) {
        Optional<Sql> sql = dialect.identitySql().map(template -> Sql.withText(template, table));
        if (sql.isPresent() && !identityRefused) {
            try {
                List<Optional<String>> row = with(session -> session.row(sql.get(), WireFormat.TEXT, WireFormat.TEXT));
                return new SourceIdentity(settings.identity(), digest(row.get(0)), digest(row.get(1)));
            } catch (Failure e) {
                if (e.isTransient()) {
                    throw e;
                }
                identityRefused = true;
            }
        }
        return new SourceIdentity(settings.identity(), null, null);
    }

    private static @Nullable String digest(Optional<String> text) {
        return text.map(List::of).map(Origin::digest).orElse(null);
    }

    @Override
    public List<DiscoveredTable> discover(List<Source> routed) {
        return discover(routed, TableFilter.ALL);
    }

    @Override
    public List<DiscoveredTable> discover(List<Source> routed, TableFilter filter) {
        Stream<SourceName> tables = routed.stream().flatMap(source -> Stream.ofNullable(((JdbcSource) source).table()));
        return Discovery.of(this, tables.toList(), filter);
    }

    @Override
    public String ping() {
        return with(session -> {
            DatabaseMetaData metadata = session.connection().getMetaData();
            return metadata.getDatabaseProductName() + " " + metadata.getDatabaseProductVersion();
        });
    }

    /** Runs a user's own statement, and rolls back whatever it did. */
    public void query(String sql, ResultReader reader) {
        with(session -> {
            try (Statement statement = session.connection().createStatement()) {
                statement.setFetchSize(Batch.CAPACITY);
                reader.read(statement.executeQuery(sql));
                return true;
            }
        });
    }

    /** Oracle runs DDL as it parses it, SQL Server's driver describes only a SELECT, and PostgreSQL's simple protocol cannot describe. */
    public boolean preparesWithoutRunning() {
        return dialect.grammar() != Grammar.ORACLE
                && dialect.grammar() != Grammar.TRANSACT
                && !settings.url().contains("preferQueryMode");
    }

    /** A table's real name, quoted. */
    public String resolve(SourceName typed) {
        return with(session -> new Catalog(session).tableInfo(typed, settings.name()))
                .name()
                .quoted(dialect);
    }

    /** Whether there is a table or view of this name, in any case. */
    public boolean has(SourceName typed) {
        return with(session -> new Catalog(session).has(typed));
    }

    /** Waits for a free connection. With {@code scripted}, the statements are a user's. */
    public SqlTransaction begin(boolean scripted) {
        return begin(scripted, () -> {});
    }

    /** One at a time, since in Fabric Warehouse two updates of a table conflict even on different rows. */
    public SqlTransaction beginInTurn() {
        turn.acquireUninterruptibly();
        return begin(false, turn::release);
    }

    private SqlTransaction begin(boolean scripted, Runnable afterwards) {
        slots.acquireUninterruptibly();
        Runnable release = () -> {
            slots.release();
            afterwards.run();
        };
        try {
            Connection pooled = acquire();
            Connection connection = pooled.unwrap(Connection.class);
            PooledTransaction transaction = new PooledTransaction(connection, errors, scripted, clean -> {
                giveBack(pooled, connection, clean);
                release.run();
            });
            try {
                transaction.begin();
            } catch (SQLException e) {
                giveBack(pooled, connection, false);
                throw e;
            }
            return transaction;
        } catch (SQLException e) {
            release.run();
            throw errors.whileWriting("Starting a transaction", e);
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
    }

    /** Runs {@code work} in a transaction of its own, which is rolled back. Waits for a free connection. */
    <T> T with(Work<T> work) {
        slots.acquireUninterruptibly();
        try {
            return run(acquire(), work);
        } catch (SQLException e) {
            throw errors.whileReading(e);
        } finally {
            slots.release();
        }
    }

    private <T> T run(Connection pooled, Work<T> work) throws SQLException {
        Connection connection = pooled.unwrap(Connection.class);
        boolean clean = false;
        try {
            connection.setAutoCommit(false);
            T result = work.run(new Session(connection, dialect));
            connection.rollback();
            idleCheck.proven(connection);
            clean = true;
            return result;
        } finally {
            giveBack(pooled, connection, clean);
        }
    }

    /** After a failure the connection may be in the middle of millions of rows, so it is cut and not drained. */
    private static void giveBack(Connection pooled, Connection connection, boolean clean) {
        try (pooled) {
            if (!clean) {
                connection.abort(Runnable::run);
                connection.close();
            }
        } catch (SQLException e) {
            // The work's own outcome is what counts; the pool finds a broken connection when it validates.
        }
    }

    private synchronized Connection acquire() {
        int passwordHash = credentials().hashCode();
        if (rejection != null && rejection.passwordHash == passwordHash && rejection.until.isAfter(Instant.now())) {
            throw rejection.failure;
        }
        try {
            if (pool == null) {
                pool = newPool();
            }
            Connection pooled = pool.getConnection();
            try {
                dialect.learnFrom(pooled);
            } catch (SQLException e) {
                pooled.close();
                throw e;
            }
            return pooled;
        } catch (SQLException e) {
            Failure failure = errors.whileConnecting(e);
            if (errors.classify(e) == Dialect.Fault.LOGIN_REJECTED) {
                rejection = new Rejection(failure, passwordHash, Instant.now().plus(REJECTION_STANDS));
            }
            throw failure;
        }
    }

    /** For a user's own route, which closes it. */
    public Connection connectOutsidePool() {
        Dialect.Login login = dialect.login(settings.url(), settings.base(), settings.timeout());
        Properties properties = credentials();
        properties.putAll(login.properties());
        try {
            Connection connection =
                    login.driver().getConstructor().newInstance().connect(login.url(), properties);
            try (Statement statement = connection.createStatement()) {
                if (!login.sessionSql().isEmpty()) {
                    statement.execute(login.sessionSql());
                }
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
            return connection;
        } catch (SQLException e) {
            throw errors.whileConnecting(e);
        } catch (ReflectiveOperationException e) {
            throw Failure.of(e);
        }
    }

    private AgroalDataSource newPool() throws SQLException {
        Dialect.Login login = dialect.login(settings.url(), settings.base(), settings.timeout());
        AgroalConnectionFactoryConfigurationSupplier factory = new AgroalConnectionFactoryConfigurationSupplier()
                .connectionProviderClass(login.driver())
                .jdbcUrl(login.url())
                .initialSql(login.sessionSql())
                .trackJdbcResources(false)
                .credential(this)
                // Asked at each login, so that a rotated password file is picked up.
                .addSecurityProvider(credential -> credential == this ? credentials() : null);
        login.properties().forEach(factory::jdbcProperty);
        return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(configuration -> configuration
                        .maxSize(settings.maxConcurrent())
                        .reapTimeout(LONGEST_IDLE)
                        .validateOnBorrow(true)
                        .connectionValidator(idleCheck)
                        .connectionFactoryConfiguration(factory)));
    }

    private Properties credentials() {
        Properties properties = new Properties();
        if (settings.username() != null) {
            properties.setProperty("user", settings.username());
        }
        if (settings.password() != null) {
            properties.setProperty("password", settings.password().reveal());
        }
        if (settings.accessToken() != null) {
            properties.setProperty("accessToken", settings.accessToken().reveal());
        }
        return properties;
    }

    @Override
    public synchronized void close() {
        if (pool != null) {
            pool.close();
        }
    }
}
