/** Finds what Fabric would pass over in silence, or report late, in any producer's landing zone. */
@NullMarked
package dev.landfall.mirror.inspect;

import org.jspecify.annotations.NullMarked;
