/** Reads tables, views and queries over JDBC. */
@NullMarked
package dev.landfall.source.jdbc;

import org.jspecify.annotations.NullMarked;
