package dev.landfall.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The folder {@code in}, as the connection {@code db}. Each file is stamped a second after the one before. */
public abstract class OnFolder {
    protected Project project;
    protected Instant stamp = Instant.parse("2026-01-01T00:00:00Z");

    @BeforeEach
    void connect(@TempDir Path folder) throws IOException {
        project = new Project(folder).set("connections.db.url", "./in");
        Files.createDirectory(folder.resolve("in"));
    }

    protected Project route(String parameters, String... steps) {
        return project.routeOfKind("file-drop", "t", parameters, steps);
    }

    /** In the text, a backtick stands for a double quote. */
    protected Path drop(String name, String text) {
        return drop(name, text.replace('`', '"').getBytes(UTF_8));
    }

    protected Path drop(String name, byte[] content) {
        Path file = project.folder.resolve("in").resolve(name);
        stamp = stamp.plusSeconds(1);
        Unchecked.get(() -> Files.createDirectories(file.getParent()));
        return Unchecked.get(() -> Files.setLastModifiedTime(Files.write(file, content), FileTime.from(stamp)));
    }

    protected static byte[] gzip(byte[] content) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Unchecked.run(() -> {
            try (OutputStream out = new GZIPOutputStream(packed)) {
                out.write(content);
            }
        });
        return packed.toByteArray();
    }

    /** The mirrored rows, without the zeros that pad a decimal. */
    protected List<String> rows() {
        return project.rows().stream()
                .map(row -> row.replaceAll("(\\.\\d*?)0+(?=\\||$)", "$1").replaceAll("\\.(?=\\||$)", ""))
                .toList();
    }
}
