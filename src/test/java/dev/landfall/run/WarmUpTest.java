package dev.landfall.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Unchecked;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    /** A logger made while Quarkus sets the levels can stay at DEBUG for the whole run. */
    @Test
    void firstPartTouchesNoLogging() throws Exception {
        assertThat(loadedBy("beforeLogging")).isNotEmpty().noneMatch(WarmUpTest::isLogging);
        assertThat(loadedBy("afterLogging")).anyMatch(WarmUpTest::isLogging);
    }

    private static boolean isLogging(String name) {
        return name.matches("(org\\.slf4j|org\\.jboss\\.log\\w+|java\\.util\\.logging)\\..*");
    }

    private static Set<String> loadedBy(String part) throws Exception {
        Set<String> names = ConcurrentHashMap.newKeySet();
        URL[] path = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Unchecked.get(() -> Path.of(entry).toUri().toURL()))
                .toArray(URL[]::new);
        try (URLClassLoader fresh = new URLClassLoader(path, ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                names.add(name);

                return super.loadClass(name, resolve);
            }
        }) {
            fresh.loadClass(WarmUp.class.getName()).getMethod(part).invoke(null);
        }
        return names;
    }
}
