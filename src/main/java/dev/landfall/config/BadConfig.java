package dev.landfall.config;

import dev.landfall.table.Failure;

/** The config or the command line is wrong, so nothing was tried. One problem per line. */
public final class BadConfig extends Failure {
    public BadConfig(String message) {
        super(message);
    }

    public BadConfig(String message, Throwable cause) {
        super(message, cause);
    }
}
