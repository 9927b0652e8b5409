/** The embedded DuckDB, which reads Parquet for the mirror and for file drops. */
@NullMarked
package dev.landfall.duck;

import org.jspecify.annotations.NullMarked;
