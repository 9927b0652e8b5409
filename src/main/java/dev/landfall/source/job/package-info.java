/** Sources that submit a query, poll it, and page through its result as CSV. */
@NullMarked
package dev.landfall.source.job;

import org.jspecify.annotations.NullMarked;
