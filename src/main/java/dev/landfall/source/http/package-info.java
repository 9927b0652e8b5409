/** The HTTP client and the sign-ins that every web service shares. */
@NullMarked
package dev.landfall.source.http;

import org.jspecify.annotations.NullMarked;
