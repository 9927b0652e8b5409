/** What {@code inspect} reports, for any kind of target. */
@NullMarked
package dev.landfall.target.inspect;

import org.jspecify.annotations.NullMarked;
