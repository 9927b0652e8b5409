/** What every kind of source offers. Each kind is a package below this one. */
@NullMarked
package dev.landfall.source;

import org.jspecify.annotations.NullMarked;
