package dev.landfall.data;

import java.util.List;
import java.util.Optional;

/**
 * A source that hands each piece over once, and keeps its own account of which it has. Rows that it no longer shows are
 * never deleted. All but {@link #revisits} may be asked only after {@link Extract#slice}.
 */
public interface Feed {
    /** The audit column that says where a row came from. */
    String SOURCE_FILE = "_source_file";

    /** Whether this pass must be held against the rows that were sent before. */
    boolean revisits();

    /** Whether a row that was sent with one mark stands against a version that is now offered with another. */
    boolean supersedes(long sent, long offered, boolean differs);

    /** How far the source has come, for people. */
    Optional<Watermark> newest();

    /** Whether this pass left pieces for the next, to bound its temporary disk. */
    boolean hasMore();

    /** In a comparison: how many landed rows came from pieces that can no longer be read as they were. */
    long rowsUnreadable();

    List<String> notes();
}
