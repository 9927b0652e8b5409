/** The one place where databases differ. */
@NullMarked
package dev.landfall.source.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
