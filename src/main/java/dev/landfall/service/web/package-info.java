/** Probes, the status page and its API. */
@NullMarked
package dev.landfall.service.web;

import org.jspecify.annotations.NullMarked;
