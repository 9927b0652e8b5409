/** Statements that go through camel-sql, and the scripts that users write for it. */
@NullMarked
package dev.landfall.sql;

import org.jspecify.annotations.NullMarked;
