package dev.landfall.workflow;

import dev.landfall.pipeline.Spec;
import dev.landfall.util.Failure;

/** An input is not as it should be. That has its own alert, so this has none. */
final class InputNotReadyException extends Failure {
    InputNotReadyException(Spec input, String state) {
        super("It waits for %s, which %s.".formatted(input.id(), state));
    }
}
