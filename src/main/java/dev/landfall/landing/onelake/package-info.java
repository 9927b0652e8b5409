/** A landing zone in OneLake. */
@NullMarked
package dev.landfall.landing.onelake;

import org.jspecify.annotations.NullMarked;
