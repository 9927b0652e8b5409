package dev.landfall.ledger;

import dev.landfall.data.Feed;
import dev.landfall.data.Floor;
import dev.landfall.data.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one pass uses the ledger.
 *
 * @param schema the landed schema, which the batches follow
 * @param hashed the columns that the source supplies, so never the audit columns
 * @param loadsHistory whether the pass reads below the floor and must recognise those rows too
 * @param unknownIsUnsent a key without an entry was never sent, so a deleted row with such a key needs no delete
 * @param distinctKeys the source guarantees it, so keys need not be sorted only to check
 * @param rowsMayMove between slices, so that even a distinct key can come twice, and its older version last
 * @param rebuilds append-only: the pass reads all that the ledger covers, and replaces every entry
 * @param nextFloor where the pass after this one will read from
 * @param feed what decides between two versions of a row, where the later one does not simply win
 * @param replaces the pass sends every row in place of those that the table has
 * @param parentKeys see {@link dev.landfall.data.ExtractTraits#parentKeys}
 */
public record LedgerOptions(
        Schema schema,
        List<Integer> hashed,
        boolean loadsHistory,
        boolean unknownIsUnsent,
        boolean distinctKeys,
        boolean rowsMayMove,
        boolean rebuilds,
        @Nullable Floor nextFloor,
        @Nullable Feed feed,
        boolean replaces,
        int parentKeys) {

    public static LedgerOptions replacing(Schema schema, List<Integer> hashed) {
        return new LedgerOptions(schema, hashed, false, true, false, false, false, null, null, true, 0);
    }

    public LedgerOptions whereRowsMayMove(boolean may) {
        return new LedgerOptions(
                schema,
                hashed,
                loadsHistory,
                unknownIsUnsent,
                distinctKeys,
                may,
                rebuilds,
                nextFloor,
                feed,
                replaces,
                parentKeys);
    }

    RowHasher newHasher() {
        return new RowHasher(hashed.stream().mapToInt(Integer::intValue).toArray());
    }
}
