package dev.landfall.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The dialect suite: subclasses run once for each database that is available. */
@ParameterizedClass
@MethodSource("dev.landfall.support.Server#available")
public abstract class OnEveryServer {
    @Parameter
    protected Server server;

    @AutoClose
    protected TestDatabase db;

    protected Project project;

    @BeforeEach
    void connect(@TempDir Path folder) {
        db = server.newDatabase();
        project = new Project(folder, db);
    }

    protected void assertMirrorHas(String select) {
        assertThat(project.rows()).containsExactlyInAnyOrderElementsOf(db.select(select));
    }
}
