/** Reads the mirrored tables back. */
@NullMarked
package dev.landfall.mirror;

import org.jspecify.annotations.NullMarked;
