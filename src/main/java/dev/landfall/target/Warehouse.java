package dev.landfall.target;

import dev.landfall.target.query.SqlTable;
import dev.landfall.util.SqlTransaction;
import java.util.List;
import java.util.Map;

/** A database that comes with a target, and can read its tables. */
public interface Warehouse {
    /** Tells the warehouse from one that was deleted. It is created if there is none. */
    String identity();

    /** It can also read the tables of {@code otherTargets}, as far as {@code sql} names them. */
    SqlTransaction begin(Map<String, List<SqlTable>> otherTargets, String sql);

    /**
     * A copy of its tables and the landed ones with no rows, on which each statement takes effect by itself and can reach no file.
     *
     * @param more by the name of their target. Each takes the place of an earlier table of its name
     */
    SqlTransaction emptyCopy(Map<String, List<SqlTable>> more);
}
