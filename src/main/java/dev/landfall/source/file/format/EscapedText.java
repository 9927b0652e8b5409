package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Reader;

/** Hides each escaped character behind a noncharacter, so that a parser without escapes takes it for part of a value. */
final class EscapedText extends Reader {
    private static final char FIRST_STAND_IN = '\uFDD0';

    private final Reader text;
    private final char escape;
    private final boolean spellsControls;
    private final String special;
    private int pending = -1;

    EscapedText(Reader text, Quoting quoting, char delimiter) {
        this.text = text;
        this.escape = requireNonNull(quoting.escape());
        // Without quotes it is the text format of PostgreSQL and MySQL.
        this.spellsControls = quoting.character() == Quoting.NONE;
        this.special = "\n\r\"" + delimiter + quoting.character() + escape;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = 0;
        for (int next; count < length && (next = next()) >= 0; ) {
            buffer[offset + count++] = (char) next;
        }
        return count == 0 && length > 0 ? -1 : count;
    }

    private int next() throws IOException {
        int first = pending >= 0 ? pending : checked(text.read());
        pending = -1;
        if (first != escape) {
            return first;
        }
        int second = checked(text.read());
        if (second == 'N') {
            // Only a whole field of this is NULL, which the parser will show.
            pending = second;
            return FIRST_STAND_IN + special.indexOf(escape);
        }
        int control = spellsControls ? "nrtbfv0".indexOf(second) : -1;
        int meant = control < 0 ? second : "\n\r\t\b\f\u000B\0".charAt(control);
        if (meant != escape && special.indexOf(meant) >= 0) {
            return FIRST_STAND_IN + special.indexOf(meant);
        } else if (control >= 0 || meant == escape) {
            return meant;
        }
        pending = second;
        return escape;
    }

    private int checked(int character) {
        if (isStandIn(character)) {
            throw new BadFileException("It holds a Unicode noncharacter, which does not go with escape. Remove it.");
        }
        return character;
    }

    private boolean isStandIn(int character) {
        return character >= FIRST_STAND_IN && character < FIRST_STAND_IN + special.length();
    }

    boolean isNull(char[] value, int offset, int length) {
        return length == 2 && value[offset] == FIRST_STAND_IN + special.indexOf(escape);
    }

    /** Puts the escaped characters of a parsed value back. */
    void restore(char[] value, int offset, int length) {
        for (int at = offset; at < offset + length; at++) {
            value[at] = isStandIn(value[at]) ? special.charAt(value[at] - FIRST_STAND_IN) : value[at];
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
