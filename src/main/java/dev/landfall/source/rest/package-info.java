/** JSON over HTTP, with the usual kinds of paging. */
@NullMarked
package dev.landfall.source.rest;

import org.jspecify.annotations.NullMarked;
