package dev.landfall.pipeline;

import dev.landfall.config.Location;
import dev.landfall.config.Timing;
import java.util.Optional;

/** An entry of a listing that describes nothing which could run. It fails, and nothing else does. */
public record InvalidEntry(String id, Listing listing, String problem) implements Spec {
    @Override
    public Kind kind() {
        return listing.listsSteps() ? Kind.STEP : Kind.TABLE;
    }

    @Override
    public Optional<Listing> listedBy() {
        return Optional.of(listing);
    }

    @Override
    public String route() {
        return listing.id();
    }

    @Override
    public Location place() {
        return listing.place();
    }

    @Override
    public String connection() {
        return listing.connection();
    }

    @Override
    public Timing timing() {
        return listing.timing();
    }
}
