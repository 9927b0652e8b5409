package dev.landfall.ledger;

import java.nio.file.Path;

/** Where segments are kept between runs. A staged segment lasts only if the commit that names it succeeds. */
public interface SegmentStore {
    String stage(Path file);

    void fetch(String name, Path to);
}
