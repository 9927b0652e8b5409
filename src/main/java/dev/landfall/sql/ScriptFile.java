package dev.landfall.sql;

import dev.landfall.util.Failure;
import java.nio.file.Path;
import java.util.List;

/** A user's SQL file, which is read again for each run. */
public record ScriptFile(Path path, Variables variables) implements SqlText {
    @Override
    public String name() {
        return path.toFile().getName();
    }

    @Override
    public Script read() {
        try {
            return new Script(name(), variables.inSql(Script.read(path).text()));
        } catch (IllegalArgumentException e) {
            throw new Failure(name() + ": " + e.getMessage(), e);
        }
    }

    public List<String> warnings() {
        return variables.warnings(Script.read(path).text());
    }
}
