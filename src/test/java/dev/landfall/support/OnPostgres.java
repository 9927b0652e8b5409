package dev.landfall.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For behaviour that does not depend on the dialect. */
public abstract class OnPostgres {
    @AutoClose
    protected final TestDatabase db = Server.POSTGRESQL.newDatabase();

    protected Project project;

    @BeforeEach
    void connect(@TempDir Path folder) {
        project = new Project(folder, db);
    }

    protected void assertMirrorHas(String select) {
        assertThat(project.rows().stream().sorted().toList())
                .isEqualTo(db.select(select).stream().sorted().toList());
    }
}
