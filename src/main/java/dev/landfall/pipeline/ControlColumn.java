package dev.landfall.pipeline;

import dev.landfall.util.Names;
import java.util.EnumSet;
import java.util.Set;

/** The columns of control tables, by their usual names. */
public enum ControlColumn {
    SOURCE_SCHEMA,
    SOURCE_NAME,
    DESTINATION_TABLE_NAME,
    LOAD_TYPE,
    INCREMENTAL_FIELD,
    PRUNE_DAYS,
    KEY_COLUMNS,
    WHERE,
    TYPES,
    WRITE_MODE,
    ENABLED,
    LAST_PIPELINE_RUNTIME,
    NOTEBOOK_NAME,
    NB_ID,
    NOTEBOOK_LEVEL,
    DEPENDENT_NOTEBOOK,
    DEPENDENT_TABLE_NAME;

    static final Set<ControlColumn> OF_TABLES = EnumSet.range(SOURCE_SCHEMA, LAST_PIPELINE_RUNTIME);
    static final Set<ControlColumn> OF_STEPS = EnumSet.range(ENABLED, DEPENDENT_TABLE_NAME);

    /** Such a cell can be SQL, and a table from another tool may use the name for something else. */
    boolean mustBeNamed() {
        return this == WHERE || this == TYPES || this == WRITE_MODE;
    }

    @Override
    public String toString() {
        return Names.fold(name());
    }
}
