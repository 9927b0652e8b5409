package dev.landfall.load;

import dev.landfall.target.Targets;
import dev.landfall.util.Cancellation;
import java.time.Instant;

/** What every part of one run shares. */
public record RunContext(
        String id,
        Instant began,
        Purpose purpose,
        Targets targets,
        Cancellation cancellation,
        ProgressListener listener) {}
