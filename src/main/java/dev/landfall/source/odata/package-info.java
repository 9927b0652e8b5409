/** Reads entity sets of OData v2 and v4 services. */
@NullMarked
package dev.landfall.source.odata;

import org.jspecify.annotations.NullMarked;
