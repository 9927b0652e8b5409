package dev.landfall.run;

import dev.landfall.table.Failure;

/** The process was told to end. */
final class Stopped extends Failure {
    Stopped() {
        super("The run was stopped. The next one goes on from the last commit.");
    }
}
