package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;

import dev.landfall.pipeline.AuditSpec;
import dev.landfall.pipeline.ControlColumn;
import dev.landfall.pipeline.ControlSpec;
import dev.landfall.source.jdbc.Database;
import dev.landfall.sql.Row;
import dev.landfall.sql.SqlCall;
import dev.landfall.sql.StatementResults;
import dev.landfall.util.SqlTransaction;
import java.sql.SQLException;
import java.util.List;

/** Tries the statements by which Landfall writes to a database, and commits none of them. Each method says what it found, or throws. */
public final class WriteRights {

    private WriteRights() {}

    /** {@code row} is any of the control table's. */
    public static String ofWriteBack(Database database, ControlSpec control, Row row) {
        if (control.procedure() != null) {
            return "not tried, since only a call would show whether the procedure works";
        }
        String column = database.dialect()
                .quote(row.name(control.nameOf(ControlColumn.LAST_PIPELINE_RUNTIME))
                        .orElseThrow());
        String sql = "UPDATE %s SET %2$s = %2$s WHERE 1 = 0"
                .formatted(database.resolve(requireNonNull(control.table())), column);
        tryOut(database, List.of(SqlCall.of("Writing back", sql)));
        return "can update " + column;
    }

    /** A database that cannot undo a CREATE keeps the empty table and its view. */
    public static String ofAudit(Database database, AuditSpec spec) {
        tryOut(database, AuditTrail.trial(spec, database));
        return "can append to " + spec.table();
    }

    private static void tryOut(Database database, List<SqlCall> calls) {
        try (SqlTransaction transaction = database.begin(false)) {
            for (SqlCall call : calls) {
                try {
                    StatementResults.of(transaction.connection(), call);
                } catch (SQLException e) {
                    throw transaction.explain(call.what(), e);
                }
            }
        }
    }
}
