/** Fabric's landing zone contract and the commit protocol, on any storage. It knows nothing of sources. */
@NullMarked
package dev.landfall.landing;

import org.jspecify.annotations.NullMarked;
