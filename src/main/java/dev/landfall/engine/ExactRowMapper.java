package dev.landfall.engine;

import dev.landfall.util.Failure;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ColumnMapRowMapper;

/** Makes the rows of a user's {@code sql:} step. Spring's own mapper loses repeated columns and parts of values. */
final class ExactRowMapper extends ColumnMapRowMapper {

    @Override
    public Map<String, Object> mapRow(ResultSet result, int number) throws SQLException {
        Map<String, Object> row = super.mapRow(result, number);
        if (row.size() < result.getMetaData().getColumnCount()) {
            throw new Failure("Two columns of its query have one name, so one would be lost. Give it an alias.");
        }
        return row;
    }

    /** JDBC's time has no microseconds, and its date changes calendar in 1582. */
    @Override
    protected @Nullable Object getColumnValue(ResultSet result, int index) throws SQLException {
        Object value = super.getColumnValue(result, index);
        if (value instanceof Time) {
            return result.getString(index);
        }
        return value instanceof Date ? result.getObject(index, LocalDate.class) : value;
    }
}
