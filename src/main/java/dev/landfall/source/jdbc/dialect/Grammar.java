package dev.landfall.source.jdbc.dialect;

/** As much of a database's syntax as it takes to find where a statement ends. */
public enum Grammar {
    /** With dollar quotes, as DuckDB and H2 have them. */
    STANDARD,
    POSTGRESQL,
    TRANSACT,
    MYSQL,
    ORACLE;

    public boolean nestsComments() {
        return this != MYSQL && this != ORACLE;
    }
}
