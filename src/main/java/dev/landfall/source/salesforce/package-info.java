/** Salesforce's Bulk API 2.0. */
@NullMarked
package dev.landfall.source.salesforce;

import org.jspecify.annotations.NullMarked;
