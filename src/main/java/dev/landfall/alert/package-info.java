/** Tells Teams about failures. */
@NullMarked
package dev.landfall.alert;

import org.jspecify.annotations.NullMarked;
