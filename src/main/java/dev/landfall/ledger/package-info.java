/** Remembers what was sent, so that unchanged rows are dropped and vanished keys are found, in bounded memory. */
@NullMarked
package dev.landfall.ledger;

import org.jspecify.annotations.NullMarked;
