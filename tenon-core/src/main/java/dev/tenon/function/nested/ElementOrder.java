package dev.tenon.function.nested;

import dev.tenon.type.Type;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** Sorts the elements of one list at a time, by their positions and with no object for any. NULL equals NULL. */
final class ElementOrder {
    private static final int MAX_INSERTION_SORT = 12;

    private final Vector keys;
    private final int sign;
    private final int signOfNull;
    private int[] sorted = {};
    private int[] spare = {};

    /** Ascending, with NULLs last. */
    ElementOrder(Type type, Vector elements, Scratch scratch) {
        this(type, elements, false, false, scratch);
    }

    ElementOrder(Type type, Vector elements, boolean descending, boolean nullsFirst, Scratch scratch) {
        this.keys = Keys.comparable(type, elements, scratch);
        this.sign = descending ? -1 : 1;
        this.signOfNull = nullsFirst ? -1 : 1;
    }

    Vector keys() {
        return keys;
    }

    int compare(int one, int other) {
        return keys.isNull(one) || keys.isNull(other)
                ? signOfNull * Boolean.compare(keys.isNull(one), keys.isNull(other))
                : sign * Integer.signum(Keys.compare(keys, one, keys, other));
    }

    /** The positions of a range in order, with ties as they come. The array is valid until the next call. */
    int[] sort(int start, int end) {
        int count = end - start;
        if (sorted.length < count) {
            sorted = new int[Capacity.grown(sorted.length, count)];
            spare = new int[sorted.length];
        }
        for (int index = 0; index < count; index++) {
            sorted[index] = start + index;
        }
        mergeSort(0, count);
        return sorted;
    }

    /** Whether a value that is not NULL is among the {@code count} that were last sorted, in ascending order. */
    boolean contains(int count, Vector values, int position) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = keys.isNull(sorted[middle]) ? 1 : Keys.compare(keys, sorted[middle], values, position);
            if (order == 0) {
                return true;
            }
            low = order < 0 ? middle + 1 : low;
            high = order < 0 ? high : middle;
        }
        return false;
    }

    private void mergeSort(int from, int to) {
        if (to - from <= MAX_INSERTION_SORT) {
            for (int next = from + 1; next < to; next++) {
                int moving = sorted[next];
                int place = next;
                for (; place > from && compare(sorted[place - 1], moving) > 0; place--) {
                    sorted[place] = sorted[place - 1];
                }
                sorted[place] = moving;
            }
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(from, middle);
        mergeSort(middle, to);
        System.arraycopy(sorted, from, spare, from, middle - from);
        int right = middle;
        for (int left = from, place = from; left < middle; place++) {
            sorted[place] = right < to && compare(sorted[right], spare[left]) < 0 ? sorted[right++] : spare[left++];
        }
    }
}
