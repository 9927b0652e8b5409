/** Landed tables in DuckDB, which stands in for Fabric's SQL endpoint. */
@NullMarked
package dev.landfall.target.query;

import org.jspecify.annotations.NullMarked;
