/** Reads a config folder into typed settings and table specs, and reports all its problems at once. */
@NullMarked
package dev.landfall.config;

import org.jspecify.annotations.NullMarked;
