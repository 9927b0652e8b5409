package dev.landfall.support;

import java.util.List;

/** A PostgreSQL table {@code t} with each type that lands, at its extremes. */
public final class EveryType {
    public static final List<String> COLUMNS = List.of(
            "id integer",
            "flag boolean",
            "big long",
            "f float",
            "d double",
            "small decimal(5,2)",
            "medium decimal(18,4)",
            "wide decimal(38,10)",
            "s string",
            "b binary",
            "day date",
            "at timestamp");

    /** As {@link DeltaReader} gives them. */
    public static final List<String> ROWS = List.of(
            "1|true|9223372036854775807|3.4028235E38|NaN|999.99|99999999999999.9999|9999999999999999999999999999.9999999999|é😀|00ff|9999-12-31|9999-12-31T23:59:59.999999Z",
            "2|false|-9223372036854775808|-0.0|-Infinity|-999.99|-0.0001|-0.0000000001|||0001-01-01|0001-01-01T00:00:00Z",
            "3" + "|NULL".repeat(11),
            "4|true|0|1.5|4.9E-324|0.00|1.0000|-1.0000000000|a|80|1582-10-10|1899-12-31T23:59:59.000001Z");

    private EveryType() {}

    public static void create(TestDatabase db) {
        db.table(
                "id int PRIMARY KEY, flag boolean, big bigint, f real, d float8, small numeric(5,2), medium numeric(18,4), wide numeric(38,10), s text, b bytea, day date, at timestamptz",
                "1, true, 9223372036854775807, 3.4028235E38, 'NaN', 999.99, 99999999999999.9999, 9999999999999999999999999999.9999999999, 'é😀', '\\x00ff', '9999-12-31', '9999-12-31 23:59:59.999999Z'",
                "2, false, -9223372036854775808, '-0', '-Infinity', -999.99, -0.0001, -0.0000000001, '', '', '0001-01-01', '0001-01-01 00:00:00Z'",
                "3" + ", NULL".repeat(11),
                "4, true, 0, 1.5, 4.9E-324, 0, 1, -1, 'a', '\\x80', '1582-10-10', '1899-12-31 23:59:59.000001Z'");
    }
}
