package dev.landfall.util;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The one place where a user's file becomes text. A byte that does not fit is a {@link CharacterCodingException}. */
public record TextFile(Path path, Charset encoding) {
    public static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    /** With this many more bytes than characters, no other encoding is valid UTF-8 by chance, and the rest need not be read twice. */
    private static final int BYTES_OF_PROOF = 64 * 1024;

    /** The file is UTF-8 but for some bytes, so any other encoding would garble all of its accents. */
    public static final class PartlyUtf8Exception extends IOException {
        private PartlyUtf8Exception() {
            super("it is only partly UTF-8");
        }
    }

    /** A byte order mark wins over the {@code given} encoding. */
    public static TextFile of(Path path, @Nullable Charset given) throws IOException {
        try (BOMInputStream in = BOMInputStream.builder()
                .setPath(path)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get()) {
            if (in.hasBOM()) {
                // Without LE or BE, the decoder takes the byte order from the mark.
                return new TextFile(path, Charset.forName(in.getBOMCharsetName().replaceFirst("[LB]E$", "")));
            }
            return new TextFile(path, given != null ? given : unmarked(path, in.readNBytes(4)));
        }
    }

    /** A fixed rule, since statistical detectors take short Windows-1252 files for other code pages without an error. */
    private static Charset unmarked(Path path, byte[] start) throws IOException {
        if (start.length == 4 && (start[0] == 0) != (start[1] == 0)) {
            return start[0] == 0 ? UTF_16BE : UTF_16LE;
        }
        try (BoundedInputStream bytes =
                        BoundedInputStream.builder().setPath(path).get();
                Reader text = new InputStreamReader(bytes, UTF_8.newDecoder())) {
            char[] piece = new char[8192];
            for (long characters = 0, count;
                    bytes.getCount() - characters < BYTES_OF_PROOF && (count = text.read(piece)) >= 0; ) {
                characters += count;
            }
            return UTF_8;
        } catch (CharacterCodingException notUtf8) {
            refusePartlyUtf8(path);
            return WINDOWS_1252;
        }
    }

    private static void refusePartlyUtf8(Path path) throws IOException {
        long valid = 0;
        long invalid = 0;
        try (Reader lenient = new InputStreamReader(Files.newInputStream(path), UTF_8)) {
            char[] text = new char[8192];
            for (int count; (count = lenient.read(text)) >= 0; ) {
                for (int at = 0; at < count; at++) {
                    invalid += text[at] == '\uFFFD' ? 1 : 0;
                    valid += text[at] > Byte.MAX_VALUE && text[at] != '\uFFFD' ? 1 : 0;
                }
            }
        }
        // In Windows-1252, a few pairs of letters are valid UTF-8 by chance.
        if (valid * 100 > invalid) {
            throw new PartlyUtf8Exception();
        }
    }

    /** Without the byte order mark. */
    public Reader open() throws IOException {
        BufferedReader text = Files.newBufferedReader(path, encoding);
        try {
            text.mark(1);
            if (text.read() != ByteOrderMark.UTF_BOM) {
                text.reset();
            }
            return text;
        } catch (IOException e) {
            text.close();
            throw e;
        }
    }

    public String read() throws IOException {
        try (Reader text = open()) {
            return IOUtils.toString(text);
        }
    }

    /** Where the first byte is that does not fit, or zero. */
    public long firstBadLine() throws IOException {
        // A strict reader fails a whole buffer at once, so the place is marked with a noncharacter.
        CharsetDecoder marking = encoding.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith("\uFFFF");
        try (LineNumberReader text = new LineNumberReader(new InputStreamReader(Files.newInputStream(path), marking))) {
            for (int next; (next = text.read()) >= 0; ) {
                if (next == '\uFFFF') {
                    return text.getLineNumber() + 1L;
                }
            }
            return 0;
        }
    }
}
