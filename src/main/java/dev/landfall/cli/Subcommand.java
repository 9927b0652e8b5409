package dev.landfall.cli;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command, which gets the shared options from the root. */
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    @Nullable
    Landfall root;

    /** Returns the exit status. */
    abstract int run(Landfall cli);

    @Override
    public final Integer call() {
        return run(requireNonNull(root));
    }
}
