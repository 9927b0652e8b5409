/** Infor's Data Lake. */
@NullMarked
package dev.landfall.source.compass;

import org.jspecify.annotations.NullMarked;
