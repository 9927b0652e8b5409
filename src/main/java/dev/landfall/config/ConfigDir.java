package dev.landfall.config;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A config folder, and what can override it. */
public record ConfigDir(
        Path path, @Nullable String profile, Map<String, String> environment, Map<String, String> systemProperties) {

    /** Relative paths in the config start from the folder. */
    Path resolve(String relative) {
        return path.resolve(relative).toAbsolutePath().normalize();
    }

    Place place(Path file) {
        return new Place(file.normalize().toString(), 0);
    }

    /** The environment holds secrets. */
    @Override
    public String toString() {
        return path.toString();
    }
}
