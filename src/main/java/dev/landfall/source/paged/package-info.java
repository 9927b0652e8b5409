/** Sources that give their rows a page at a time, and declare no columns. */
@NullMarked
package dev.landfall.source.paged;

import org.jspecify.annotations.NullMarked;
