/** File drops: which files are due, in what order, and what is remembered of them. */
@NullMarked
package dev.landfall.source.file;

import org.jspecify.annotations.NullMarked;
