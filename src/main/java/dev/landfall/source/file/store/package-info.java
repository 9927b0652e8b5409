/** The places that files are dropped in. */
@NullMarked
package dev.landfall.source.file.store;

import org.jspecify.annotations.NullMarked;
