/** What Fabric says of a mirrored database, and what that means for landing more files. */
@NullMarked
package dev.landfall.fabric;

import org.jspecify.annotations.NullMarked;
