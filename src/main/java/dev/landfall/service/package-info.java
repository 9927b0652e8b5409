/** Runs tables on their schedules, and shows how they are. */
@NullMarked
package dev.landfall.service;

import org.jspecify.annotations.NullMarked;
