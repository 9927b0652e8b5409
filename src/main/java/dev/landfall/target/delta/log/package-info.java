/** The Delta transaction log, as its protocol defines it. It knows nothing of Landfall's own state. */
@NullMarked
package dev.landfall.target.delta.log;

import org.jspecify.annotations.NullMarked;
