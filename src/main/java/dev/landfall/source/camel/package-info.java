/** Pages that a route of the user's fetches. */
@NullMarked
package dev.landfall.source.camel;

import org.jspecify.annotations.NullMarked;
