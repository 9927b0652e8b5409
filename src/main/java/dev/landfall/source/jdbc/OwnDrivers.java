package dev.landfall.source.jdbc;

import dev.landfall.util.Failure;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** The JDBC drivers that a user has put in a folder. They see only each other and Java itself, so their libraries cannot clash with ours. */
final class OwnDrivers {

    /** A driver with a native library may be loaded only once. */
    private static final Map<List<Path>, List<Driver>> BY_JARS = new ConcurrentHashMap<>();

    private OwnDrivers() {}

    static List<Driver> in(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> jars = files.filter(file -> file.toFile().getName().matches("(?i)[^.].*\\.jar"))
                    .map(Path::toAbsolutePath)
                    .sorted()
                    .toList();
            return jars.isEmpty() ? List.of() : BY_JARS.computeIfAbsent(jars, OwnDrivers::load);
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw new Failure("Cannot list %s: %s. Check its permissions.".formatted(folder, Failure.reason(e)), e);
        }
    }

    private static List<Driver> load(List<Path> jars) {
        if (System.getProperty("org.graalvm.nativeimage.imagecode") != null) {
            throw new Failure("The native binary cannot load the jars in drivers/. Use the JVM image.");
        }
        URL[] urls =
                jars.stream().map(jar -> Uncheck.get(() -> jar.toUri().toURL())).toArray(URL[]::new);
        ClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
        try {
            return ServiceLoader.load(Driver.class, loader).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new Failure(
                    "A driver in drivers/ cannot be loaded: %s. Add the jars that it needs, in a version for this Java."
                            .formatted(Failure.root(e)),
                    e);
        }
    }

    static boolean accepts(Driver driver, String url) {
        try {
            return driver.acceptsURL(url);
        } catch (SQLException e) {
            return false;
        }
    }
}
