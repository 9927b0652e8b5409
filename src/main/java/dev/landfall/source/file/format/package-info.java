/** Reads a file of any format as records of cells, and cells as typed values. */
@NullMarked
package dev.landfall.source.file.format;

import org.jspecify.annotations.NullMarked;
