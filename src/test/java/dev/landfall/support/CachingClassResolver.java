package dev.landfall.support;

import java.io.InputStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.engine.DefaultClassResolver;

/** Each new Camel context would search hundreds of jars for the same absent files. Quarkus settles that while it builds. */
final class CachingClassResolver extends DefaultClassResolver {
    private static final Set<String> ABSENT = ConcurrentHashMap.newKeySet();

    CachingClassResolver(CamelContext camel) {
        super(camel);
    }

    @Override
    public InputStream loadResourceAsStream(String name) {
        InputStream content = ABSENT.contains(name) ? null : super.loadResourceAsStream(name);
        if (content == null) {
            ABSENT.add(name);
        }
        return content;
    }
}
