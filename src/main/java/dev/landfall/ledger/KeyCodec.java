package dev.landfall.ledger;

import dev.landfall.data.BytesVector;
import dev.landfall.data.LongVector;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import java.nio.ByteBuffer;

/**
 * Turns a row's key into exact bytes and back. Numbers and text keep their order, so that a table read in key order
 * walks the ledger from front to back. Not thread-safe.
 */
final class KeyCodec {
    private static final byte ESCAPE = 0;
    private static final byte END = 1;
    private static final byte ZERO = 2;

    private final int[] keyColumns;
    private ByteBuffer key = ByteBuffer.allocate(64);

    KeyCodec(Schema schema) {
        this.keyColumns = schema.keyIndexes();
    }

    /** An encoded key as users write it. */
    static String describe(Schema schema, byte[] key) {
        Vector[] vectors = schema.newVectors();
        new KeyCodec(schema).decode(key, vectors);
        return schema.describeKey(vectors, 0);
    }

    /** The result is valid up to its position, until the next call. */
    ByteBuffer encode(Vector[] vectors, int row) {
        key.clear();
        for (int column : keyColumns) {
            if (vectors[column] instanceof BytesVector bytes) {
                reserve(bytes.length(row) * 2 + 2);
                byte[] data = bytes.data();
                for (int i = bytes.offset(row), end = i + bytes.length(row); i < end; i++) {
                    key.put(data[i]);
                    if (data[i] == ESCAPE) {
                        key.put(ZERO);
                    }
                }
                key.put(ESCAPE).put(END);
            } else {
                reserve(Long.BYTES);
                key.putLong(((LongVector) vectors[column]).get(row) ^ Long.MIN_VALUE);
            }
        }
        return key;
    }

    /** Adds a row that has this key and NULL everywhere else. */
    void decode(byte[] encoded, Vector[] vectors) {
        int rows = vectors[0].size();
        ByteBuffer in = ByteBuffer.wrap(encoded);
        for (int column : keyColumns) {
            if (vectors[column] instanceof BytesVector bytes) {
                key.clear();
                reserve(encoded.length);
                for (byte next = in.get(); next != ESCAPE || in.get() == ZERO; next = in.get()) {
                    key.put(next);
                }
                bytes.add(key.array(), 0, key.position());
            } else {
                ((LongVector) vectors[column]).add(in.getLong() ^ Long.MIN_VALUE);
            }
        }
        for (Vector vector : vectors) {
            if (vector.size() == rows) {
                vector.addNull();
            }
        }
    }

    /** How much of a longer key is this codec's. {@code vectors} only show the types. */
    int lengthAtStartOf(byte[] longer, Vector[] vectors) {
        int at = 0;
        for (int column : keyColumns) {
            if (vectors[column] instanceof BytesVector) {
                while (longer[at] != ESCAPE || longer[at + 1] != END) {
                    at++;
                }
                at += 2;
            } else {
                at += Long.BYTES;
            }
        }
        return at;
    }

    private void reserve(int bytes) {
        if (key.remaining() < bytes) {
            key = ByteBuffer.allocate((key.position() + bytes) * 2).put(key.flip());
        }
    }
}
