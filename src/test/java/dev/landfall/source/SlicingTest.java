package dev.landfall.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnEveryServer;
import dev.landfall.support.StrictReader;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlicingTest extends OnEveryServer {
    /** Dense keys, then sparse ones, then dense ones again at the end of the type's range. */
    @Test
    void slicesStayEvenHoweverTheKeysAreSpread() {
        db.table("id BIGINT PRIMARY KEY")
                .insertRange(1, 450, "#")
                .insertRange(1, 500, "#0000000")
                .insertRange(1000, 1249, "9223372036854770000 + #");
        project.set("target.max-rows-per-file", 100).table("").land();
        assertMirrorHas("SELECT id FROM t");
        List<Integer> sizes = project.landed().files().stream()
                .map(file -> StrictReader.rows(file).size())
                .toList();
        assertThat(sizes.stream().filter(size -> size < 100))
                .as("at most one short slice where the density changes")
                .hasSizeLessThanOrEqualTo(2);
    }
}
