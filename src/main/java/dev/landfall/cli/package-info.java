/** The command line: one class for each command, and the ways to print. */
@NullMarked
package dev.landfall.cli;

import org.jspecify.annotations.NullMarked;
