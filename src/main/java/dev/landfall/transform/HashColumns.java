package dev.landfall.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.landfall.data.Batch;
import dev.landfall.data.BytesVector;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Replaces values by the HMAC-SHA-256 of their text, in lower-case hex. Hashing the text lets an {@code int} in one
 * table join a {@code bigint} in another. NULL stays NULL.
 */
public record HashColumns(List<String> columns, Secret salt, boolean ifPresent) implements ColumnStep {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int SHORTEST_SALT = 16;

    @Override
    public Extract apply(Extract extract) {
        Schema source = extract.schema();
        Set<String> hashed = ForwardingExtract.resolve(columns, source.names(), ifPresent, "hash-columns");
        byte[] key = salt.reveal().getBytes(UTF_8);
        if (key.length < SHORTEST_SALT) {
            throw new Failure("The salt of hash-columns is short enough to guess. Give it 16 characters or more.");
        }
        String fingerprint = fingerprint();
        return new ForwardingExtract(extract) {
            @Override
            public Schema schema() {
                UnaryOperator<Column> landed = column -> hashed.contains(column.name())
                        ? new Column(column.name(), ColumnType.STRING, fingerprint)
                        : column;
                return new Schema(source.columns().stream().map(landed).toList(), source.keys());
            }

            @Override
            ReadScope inward(ReadScope scope) {
                return scope.withColumns(scope.skipped(), union(scope.concealed(), hashed));
            }

            @Override
            BatchTransform newTransform() {
                Map<Integer, Function<Batch, Vector>> hashers = hashed.stream()
                        .map(source::indexOf)
                        .collect(toMap(index -> index, index -> newHasher(source.type(index), index, newMac(key))));
                return batch -> {
                    Vector[] vectors = batch.columns().clone();
                    hashers.forEach((index, hasher) -> vectors[index] = hasher.apply(batch));
                    return batch.withColumns(vectors);
                };
            }
        };
    }

    private static Mac newMac(byte[] key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has " + ALGORITHM, e);
        }
    }

    /** Hashes one column of each batch, into a vector that it reuses. */
    private static Function<Batch, Vector> newHasher(ColumnType type, int index, Mac mac) {
        ValueWriter text = new ValueWriter(ColumnType.STRING);
        BytesVector plain = (BytesVector) text.vector();
        BytesVector hashes = new BytesVector();
        return batch -> {
            hashes.clear();
            for (int row = 0; row < batch.rows(); row++) {
                plain.clear();
                Values.copy(type, batch.columns()[index], row, text);
                if (plain.isNull(0)) {
                    hashes.addNull();
                } else {
                    mac.update(plain.data(), plain.offset(0), plain.length(0));
                    hashes.add(HexFormat.of().formatHex(mac.doFinal()).getBytes(UTF_8));
                }
            }
            return hashes;
        };
    }

    /** Tells one salt from another, and gives neither away. */
    public String fingerprint() {
        return HexFormat.of()
                .formatHex(newMac(salt.reveal().getBytes(UTF_8)).doFinal("landfall".getBytes(UTF_8)), 0, 4);
    }
}
