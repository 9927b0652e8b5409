/** Delta tables in a folder or a Lakehouse. docs/delta-format.md describes what is stored. */
@NullMarked
package dev.landfall.target.delta;

import org.jspecify.annotations.NullMarked;
