package dev.landfall.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnService;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ODataIT extends OnService {
    @Test
    void metadataOfFortyMegabytesFitsASmallHeap() {
        String properties = IntStream.range(0, 90)
                .mapToObj(number ->
                        "<Property Name='SomeRatherLongPropertyName" + number + "' Type='Edm.String' MaxLength='20'/>")
                .collect(joining());
        service.declare(
                "4.0",
                IntStream.range(0, 6000)
                        .mapToObj(number -> "<EntityType Name='E" + number + "'>" + properties + "</EntityType>")
                        .collect(joining()),
                "id Edm.Int32");
        assertThat(service.metadata.length()).isGreaterThan(40_000_000);
        serve("{`id`:1}");
        project.start(List.of("-Xmx256m"), "run").await().ok();
        assertThat(project.rows()).containsExactly("1");
    }
}
