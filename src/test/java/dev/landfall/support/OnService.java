package dev.landfall.support;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The entity set {@code t} of a scripted service, as the connection {@code db}. */
public abstract class OnService {
    @AutoClose
    protected final ScriptedService service = new ScriptedService();

    protected Project project;

    @BeforeEach
    void connect(@TempDir Path folder) {
        project = new Project(folder).service(service.origin() + "/svc").entity("");
        service.declare("4.0", "", "id Edm.Int32 Nullable='false'");
    }

    /** The whole set in one page, from a service that honours nothing but {@code $skip}. */
    protected void serve(String... rows) {
        service.script = asked -> page(Stream.of(rows).skip(asked.number("$skip", 0)), "");
    }

    protected static ScriptedService.Reply page(Stream<String> rows, String more) {
        return ScriptedService.Reply.json(rows.collect(joining(",", "{`value`:[", "]" + more + "}")));
    }

    protected static Stream<String> ids(int... ids) {
        return IntStream.of(ids).mapToObj(id -> "{`id`:" + id + "}");
    }

    protected static String next(String link) {
        return ",`@odata.nextLink`:`" + link + "`";
    }
}
