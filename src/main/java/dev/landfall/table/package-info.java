/** What every other package speaks: types, schemas, column batches and the lazy extract. */
@NullMarked
package dev.landfall.table;

import org.jspecify.annotations.NullMarked;
