package dev.landfall.source.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.Dialect.Fault;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import dev.landfall.util.SqlTransaction;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Set;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Decides, in one place, what a database error means and whether it is worth another try. */
record SqlErrors(DatabaseSettings settings, Dialect dialect) {
    private static final int LONGEST_DETAIL = 400;
    private static final String CHECK_QUERY =
            "Check the user's rights and the route's SQL, in which a name in mixed case may need quotes.";
    private static final String CHECK_STATEMENT = "Check the SQL and the user's rights; the next run tries again.";

    Failure whileConnecting(SQLException error) {
        Fault fault = classify(error);
        String setting = "landfall.connections." + settings.name();
        if (fault == Fault.LOGIN_REJECTED) {
            String advice = "Check the username and password, or the auth, in " + setting + ".";
            return failure(fault, "Connection '%s' was refused a login".formatted(settings.name()), error, advice);
        }
        String advice = isUntrusted(error)
                ? "Java does not trust the server's certificate. Check the host and the trust store in %s.url."
                : "Check %s.url, and that the database is running.";
        String remedy = dialect.remedy(error).orElse(advice.formatted(setting));
        return failure(fault, "Cannot connect to '%s'".formatted(settings.name()), error, remedy);
    }

    Failure whileReading(SQLException error) {
        Fault fault = classify(error);
        String what = switch (fault) {
            case TIMED_OUT -> "timed out (%d s)".formatted(settings.timeout().toSeconds());
            case TRANSIENT -> "failed during the read";
            case PERMANENT, LOGIN_REJECTED -> "refused the query";
        };
        String advice = switch (fault) {
            case TIMED_OUT ->
                "Look for a lock or a slow query, or raise landfall.connections.%s.timeout.".formatted(settings.name());
            case TRANSIENT -> "The next run goes on from the last commit.";
            case PERMANENT, LOGIN_REJECTED -> dialect.remedy(error).orElse(CHECK_QUERY);
        };
        return failure(fault, "Connection '%s' %s".formatted(settings.name(), what), error, advice);
    }

    Failure whileWriting(String what, SQLException error) {
        Fault fault = classify(error);
        String advice = switch (fault) {
            case TIMED_OUT -> "Look for a lock, or raise the connection's timeout.";
            case TRANSIENT -> "The next run tries again.";
            case PERMANENT, LOGIN_REJECTED -> dialect.remedy(error).orElse(CHECK_STATEMENT);
        };
        return failure(fault, "%s failed on connection '%s'".formatted(what, settings.name()), error, advice);
    }

    private static Failure failure(Fault fault, String what, SQLException error, String advice) {
        String message = what + ": " + detail(error) + ". " + advice;
        boolean mayPass = fault == Fault.TIMED_OUT || fault == Fault.TRANSIENT;
        return mayPass ? Failure.transientFailure(message, error) : new Failure(message, error);
    }

    Fault classify(SQLException error) {
        if (Failure.causes(error).anyMatch(SocketTimeoutException.class::isInstance)) {
            return Fault.TIMED_OUT;
        }
        if (isUntrusted(error)) {
            return Fault.PERMANENT;
        }
        String state = requireNonNullElse(error.getSQLState(), "");
        return dialect.classify(error).orElseGet(() -> {
            if (state.startsWith("28")) {
                return Fault.LOGIN_REJECTED;
            }
            // Class 08 is the connection; class 40 is a transaction that the database rolled back.
            return state.startsWith("08") || state.startsWith("40") ? Fault.TRANSIENT : Fault.PERMANENT;
        });
    }

    /** The states are PostgreSQL's and X/Open's. The codes are MySQL's and H2's, whose state for syntax stands for more. */
    static SqlTransaction.Fault faultOfStatement(SQLException error) {
        String state = requireNonNullElse(error.getSQLState(), "");
        // PostgreSQL also gives its state for syntax to an INSERT that has more values than the table has columns.
        ServerErrorMessage postgres = error instanceof PSQLException fault ? fault.getServerErrorMessage() : null;
        if ((postgres != null && "scanner_yyerror".equals(postgres.getRoutine()))
                || Set.of(1064, 42000, 42001).contains(error.getErrorCode())) {
            return SqlTransaction.Fault.SYNTAX;
        }
        return state.matches("42601|42P01|42703|3F000|42S0[234]|42S22")
                ? SqlTransaction.Fault.UNKNOWN_NAME
                : SqlTransaction.Fault.OTHER;
    }

    /** Drivers give it the state of a lost connection. */
    private static boolean isUntrusted(SQLException error) {
        return Failure.causes(error).anyMatch(CertificateException.class::isInstance);
    }

    /** The first line only: drivers add positions, hints and the whole statement. */
    private static String detail(SQLException error) {
        String line = Secret.redact(String.valueOf(error.getMessage()))
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^(ERROR: |FATAL: |\\(conn=\\d+\\) )", "")
                .replaceFirst("(; SQL statement:|\\. Check that the hostname.*| \\[\\d+-\\d+]|\\.)$", "");
        return line.length() > LONGEST_DETAIL ? line.substring(0, LONGEST_DETAIL) + "..." : line;
    }
}
