/** Runs tables: the beans that the routes call, and the engine that loads the routes. */
@NullMarked
package dev.landfall.run;

import org.jspecify.annotations.NullMarked;
