package dev.landfall.source.odata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import dev.landfall.table.Octets;
import dev.landfall.table.ValueWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;

/**
 * Jackson's parser, with a way to take a plain member straight from its buffer. Jackson would widen each value to
 * characters, only for us to narrow it again. Whatever is not plain, or not JSON, is left where it is for Jackson.
 */
final class PeekingParser extends UTF8StreamJsonParser {
    /** The kind of value that was peeked at. */
    enum Peek {
        /** ASCII text without escapes, or a number without an exponent. */
        TEXT,
        TRUE,
        FALSE,
        NULL,
        NOT_PLAIN
    }

    /** Text to be recognised, in words of eight bytes. */
    static final class Literal {
        private final int length;
        private final long[] words;
        private final long lastWordMask;

        private Literal(String text) {
            byte[] bytes = text.getBytes(UTF_8);
            this.length = bytes.length;
            this.words = new long[(length + Long.BYTES - 1) / Long.BYTES];
            Arrays.setAll(words, index -> Octets.getPadded(bytes, index * Long.BYTES));
            this.lastWordMask = -1L >>> ((words.length * Long.BYTES - length) * Byte.SIZE);
        }

        private boolean isAt(byte[] bytes, int at, int end) {
            int last = words.length - 1;
            if (at + words.length * Long.BYTES > end) {
                return false;
            }
            for (int index = 0; index < last; index++) {
                if (Octets.get(bytes, at + index * Long.BYTES) != words[index]) {
                    return false;
                }
            }
            return (Octets.get(bytes, at + last * Long.BYTES) & lastWordMask) == words[last];
        }
    }

    private static final int BUFFER_BYTES = 128 * 1024;
    private static final long QUOTES = Octets.repeat('"');
    private static final long BACKSLASHES = Octets.repeat('\\');
    private static final long SPACES = Octets.repeat(' ');
    private static final Literal TRUE = new Literal("true");
    private static final Literal FALSE = new Literal("false");
    private static final Literal NULL = new Literal("null");
    private static final Factory FACTORY = new Factory();

    private int textStart;
    private int textEnd;
    private int memberEnd;

    private PeekingParser(
            IOContext context, int features, InputStream in, ByteQuadsCanonicalizer names, int bufferBytes) {
        super(context, features, in, null, names, new byte[bufferBytes], 0, 0, 0, false);
    }

    /** One of Jackson's own for a body that begins unusually, as with a byte order mark. */
    static JsonParser open(InputStream body) throws IOException {
        PushbackInputStream in = new PushbackInputStream(body, 2);
        byte[] start = in.readNBytes(2);
        in.unread(start);
        return start.length == 2 && start[0] > 0 && start[1] > 0 ? FACTORY.peeking(in) : FACTORY.createParser(in);
    }

    /** What {@link #peek} wants for a name. */
    static Literal label(String name) {
        return new Literal("\"" + new String(new SerializedString(name).asQuotedChars()) + "\":");
    }

    /** Looks at the next member of the open object, if it has this label. Only {@link #take} moves past it. */
    Peek peek(Literal label) throws IOException {
        if (_tokenIncomplete) {
            _skipString();
        }
        int at = pastSpace(_inputPtr);
        if (_parsingContext.hasCurrentIndex()) {
            if (byteAt(at) != ',') {
                return Peek.NOT_PLAIN;
            }
            at = pastSpace(at + 1);
        }
        if (!label.isAt(_inputBuffer, at, _inputEnd)) {
            return Peek.NOT_PLAIN;
        }
        at = pastSpace(at + label.length);
        return switch (byteAt(at)) {
            case '"' -> peekString(at + 1);
            case 't' -> peekWord(at, TRUE, Peek.TRUE);
            case 'f' -> peekWord(at, FALSE, Peek.FALSE);
            case 'n' -> peekWord(at, NULL, Peek.NULL);
            default -> peekNumber(at);
        };
    }

    /** Gives the text that was peeked at to a writer. False if that is not text, and cannot read it quickly. */
    boolean putText(boolean isText, ValueWriter to) {
        if (isText) {
            to.putUtf8(_inputBuffer, textStart, textEnd - textStart);
            return true;
        }
        return to.putIfPlain(_inputBuffer, textStart, textEnd - textStart);
    }

    void take() {
        _inputPtr = memberEnd;
        _parsingContext.expectComma();
    }

    private Peek peekString(int start) {
        for (int at = start; at + Long.BYTES <= _inputEnd; at += Long.BYTES) {
            long word = Octets.get(_inputBuffer, at);
            long marks = Octets.markEqual(word, QUOTES)
                    | Octets.markEqual(word, BACKSLASHES)
                    | Octets.markBelowOrWide(word, SPACES);
            if (marks != 0) {
                textStart = start;
                textEnd = at + Octets.firstMarked(marks);
                memberEnd = textEnd + 1;
                return _inputBuffer[textEnd] == '"' ? Peek.TEXT : Peek.NOT_PLAIN;
            }
        }
        return Peek.NOT_PLAIN;
    }

    private Peek peekWord(int start, Literal word, Peek kind) {
        return word.isAt(_inputBuffer, start, _inputEnd) && endsAt(start + word.length) ? kind : Peek.NOT_PLAIN;
    }

    private Peek peekNumber(int start) {
        int whole = byteAt(start) == '-' ? start + 1 : start;
        int point = pastDigits(whole);
        textStart = start;
        textEnd = byteAt(point) == '.' ? pastDigits(point + 1) : point;
        boolean sound = point > whole && (point == whole + 1 || byteAt(whole) != '0') && textEnd != point + 1;
        return sound && endsAt(textEnd) ? Peek.TEXT : Peek.NOT_PLAIN;
    }

    /** A value without quotes is whole only if what follows it is in sight. */
    private boolean endsAt(int end) {
        memberEnd = end;
        int next = byteAt(pastSpace(end));
        return next == ',' || next == '}';
    }

    private int pastDigits(int start) {
        int at = start;
        while (byteAt(at) >= '0' && byteAt(at) <= '9') {
            at++;
        }
        return at;
    }

    private int pastSpace(int start) {
        int at = start;
        while (isSpace(byteAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isSpace(int next) {
        return next <= ' ' && (next == ' ' || next == '\n' || next == '\r' || next == '\t');
    }

    /** Zero past the end of what has been read. */
    private int byteAt(int at) {
        return at < _inputEnd ? _inputBuffer[at] : 0;
    }

    private static final class Factory extends JsonFactory {
        Factory() {
            setStreamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(64 << 20).build());
        }

        PeekingParser peeking(InputStream in) {
            return new PeekingParser(
                    _createContext(_createContentReference(in), true),
                    _parserFeatures,
                    in,
                    _byteSymbolCanonicalizer.makeChild(_factoryFeatures),
                    BUFFER_BYTES);
        }
    }
}
