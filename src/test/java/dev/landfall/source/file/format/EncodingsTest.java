package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingsTest {
    /** A large file is looked through in stretches of 4 MiB. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void aCharacterMayLieAcrossTwoStretches(int before, @TempDir Path folder) throws IOException {
        byte[] text = ("a".repeat((4 << 20) - before) + "\uD83D\uDE00" + "a".repeat(100)).getBytes(UTF_8);
        assertThat(Encodings.of(Files.write(folder.resolve("a"), text), null)).isEqualTo(UTF_8);

        text[(4 << 20) - before] = 'a';
        assertThat(Encodings.of(Files.write(folder.resolve("b"), text), null)).isEqualTo(Encodings.WESTERN);
    }
}
