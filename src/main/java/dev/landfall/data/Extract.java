package dev.landfall.data;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table at its source, not yet read. It is the body of an exchange, and steps decorate it. */
public interface Extract {
    Schema schema();

    Origin origin();

    /** Columns left out of the schema because they are withheld or of unknown type. Unless a step drops them, the table stops. */
    List<Unreadable> unreadable();

    /** Asks for the watermark. Called only if {@link Origin#watermark} is set, and always before {@link #slice}. */
    Probe probe(@Nullable Floor floor);

    /** Divides the rows in scope. Reads no rows. Gives no slice only if it knows that there are none. */
    Slices slice(ReadScope scope);

    /** Tries the route's filter and the user's rights, at the cost of one row. */
    void tryReading();

    /** The column of {@link #schema} that holds the watermark as the source has it, if one does. */
    Optional<String> markColumn();

    /** Whether one read can give a row twice, despite an enforced key, as a scan under locks can. */
    default boolean mayRepeatRows() {
        return false;
    }

    /** Asked along with each probe. */
    default Optional<SourceIdentity> identity() {
        return Optional.empty();
    }

    /** Present if single rows can be found cheaply. It must not show the values of {@code concealed} columns. */
    default Optional<RowLookup> lookup(Set<String> concealed) {
        return Optional.empty();
    }

    /** Present if the source, and not a watermark or a snapshot, says what is new. */
    default Optional<Feed> feed() {
        return Optional.empty();
    }

    /** After the read: what the source wants stored with the last commit, if that has changed. Its next pass can ask for it. */
    default Optional<byte[]> sourceState() {
        return Optional.empty();
    }

    default ExtractTraits traits() {
        return ExtractTraits.USUAL;
    }

    /** {@code refusal} is the whole message for a column that the source withholds, and null for an unknown type. */
    record Unreadable(
            String name, String sourceType, @Nullable String refusal) {
        public Unreadable(String name, String sourceType) {
            this(name, sourceType, null);
        }

        public static Unreadable because(String name, String refusal) {
            return new Unreadable(name, "", refusal);
        }
    }

    /** A cheap description of some rows. Slices are read at the same time on different threads. */
    interface Slice {
        /** Opens its own connection, and hands every row to {@code consumer} or throws. */
        void read(Consumer<Batch> consumer);

        /** What {@link ReadScope#resume} must be to get the slices after this one. */
        List<String> rest();

        /** The only slice of a pass, which is never resumed. */
        static Slice whole(Consumer<Consumer<Batch>> reader) {
            return new Slice() {
                @Override
                public void read(Consumer<Batch> consumer) {
                    reader.accept(consumer);
                }

                @Override
                public List<String> rest() {
                    return List.of();
                }
            };
        }

        /** After the read: a slice that could not be known before, such as the next pages of a chain. */
        default Optional<Slice> sequel() {
            return Optional.empty();
        }

        /** After the read: what the next pass needs as {@link ReadScope#bookmark}, if the source has given a new one. */
        default Optional<String> bookmark() {
            return Optional.empty();
        }

        /** After the read, from a source that {@link Probe#askedNewest could not be asked}: the pass's highest watermark that is not in the future. */
        default Optional<Watermark> newestRead() {
            return Optional.empty();
        }
    }

    /**
     * The slices of one pass, in the order of their commits.
     *
     * @param mayShareKeys whether one key can turn up in two slices, so that none can be committed alone
     * @param estimatedRows for the progress bar
     */
    record Slices(List<Slice> all, boolean mayShareKeys, long estimatedRows) {
        /** One after another, sequels included. */
        public void readAll(Consumer<Batch> consumer) {
            for (Slice first : all) {
                for (Slice slice = first; slice != null; slice = slice.sequel().orElse(null)) {
                    slice.read(consumer);
                }
            }
        }
    }
}
