package dev.tenon.execute.join.multiway;

/** A mutable view of ascending, distinct ids: a range of an array that belongs to a trie or to a buffer. */
final class IdList {
    int[] ids = {};
    int from;
    int to;

    void set(int[] array, int first, int end) {
        // Storing a reference costs the garbage collector's barrier, and the array seldom changes.
        if (ids != array) {
            ids = array;
        }
        from = first;
        to = end;
    }

    void set(IdList other) {
        set(other.ids, other.from, other.to);
    }

    int size() {
        return to - from;
    }

    /** Keeps the ids from {@code low} up to {@code high}, which is left out. */
    void narrow(int low, int high) {
        if (from < to && ids[from] < low) {
            from = search(ids, from, to, low);
        }
        if (from < to && ids[to - 1] >= high) {
            to = search(ids, from, to, high);
        }
    }

    /** The position of the id, or {@link #to} if it is absent. */
    int find(int id) {
        int position = search(ids, from, to, id);
        return position < to && ids[position] == id ? position : to;
    }

    /** Binary search for the first position in a range whose id is not less than this one; {@code to} if there is none. */
    static int search(int[] ids, int from, int to, int id) {
        int low = from;
        int length = to - from;
        // Without a branch on the ids, which would be mispredicted half of the time.
        while (length > 1) {
            int half = length >>> 1;
            low += half & ((ids[low + half - 1] - id) >> (Integer.SIZE - 1));
            length -= half;
        }
        return length == 1 && ids[low] < id ? low + 1 : low;
    }

    /** As {@link #search}, in time logarithmic in the distance from {@code from}. */
    static int gallop(int[] ids, int from, int to, int id) {
        int low = from;
        int high = from;
        for (int step = 1; high < to && ids[high] < id; step *= 2) {
            low = high + 1;
            high += Math.min(step, to - high);
        }
        return search(ids, low, high, id);
    }
}
