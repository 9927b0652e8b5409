package dev.landfall.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.fabric.SimulatedFabric;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/** A PostgreSQL table {@code t} of 100 rows that lands, 20 to a file, in a simulated Fabric. */
public abstract class OnFabric extends OnPostgres {
    @AutoClose
    protected final SimulatedFabric fabric = new SimulatedFabric();

    @BeforeEach
    void aim() {
        db.table("id int PRIMARY KEY, v text").insertRange(1, 100, "#, 'v#'");
        project.target(fabric).set("target.max-rows-per-file", 20).table("");
    }

    protected void assertFabricHasTheTable() {
        assertThat(fabric.applied("t").rows()).containsExactlyInAnyOrderElementsOf(db.select("SELECT * FROM t"));
    }
}
