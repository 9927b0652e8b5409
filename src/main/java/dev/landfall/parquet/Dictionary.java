package dev.landfall.parquet;

/** The distinct values of one column in one row group. It takes a page whole or not at all. */
final class Dictionary {
    final PageValues values;

    private final int mostBytes;

    /** An open-addressed table of ids, each one more than its place in {@link #values}. */
    private int[] slots = new int[64];

    private int[] ids = new int[0];

    Dictionary(PageValues values, int mostBytes) {
        this.values = values;
        this.mostBytes = mostBytes;
    }

    /**
     * Finds an id for each value of a page. False if the dictionary would grow too large or, on its first page, saves
     * nothing. It is then as it was, but can take no other page.
     */
    boolean take(PageValues page) {
        int before = values.count();
        if (ids.length < page.count()) {
            ids = new int[page.count()];
        }
        int limit = before == 0 ? Math.min(mostBytes, page.plainBytes() / 2) : mostBytes;
        for (int index = 0; index < page.count(); index++) {
            int slot = find(page, index);
            if (slots[slot] != 0) {
                ids[index] = slots[slot] - 1;
                continue;
            }
            ids[index] = values.count();
            values.add(page, index);
            slots[slot] = values.count();
            if (values.plainBytes() > limit) {
                values.truncate(before);
                return false;
            }
            if (values.count() * 2 > slots.length) {
                grow();
            }
        }
        return true;
    }

    /** The id of a value of the page that was last taken. */
    int id(int index) {
        return ids[index];
    }

    private int find(PageValues page, int index) {
        int mask = slots.length - 1;
        int slot = page.hash(index) & mask;
        while (slots[slot] != 0 && !page.isSame(index, values, slots[slot] - 1)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        slots = new int[slots.length * 2];
        for (int index = 0; index < values.count(); index++) {
            slots[find(values, index)] = index + 1;
        }
    }
}
