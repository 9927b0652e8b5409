/** A landing zone in a local folder. */
@NullMarked
package dev.landfall.landing.local;

import org.jspecify.annotations.NullMarked;
