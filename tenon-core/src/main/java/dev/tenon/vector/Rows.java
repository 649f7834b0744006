package dev.tenon.vector;

import java.util.Arrays;

/** Operations on selection vectors: arrays of row numbers. */
public final class Rows {
    /** Stands for the absent side of an outer join's row; gathering it gives NULL. */
    public static final int NONE = -1;

    /** No batch has more rows. */
    public static final int MAX_BATCH_SIZE = 1 << 16;

    /** Up to this count, {@link #ascending} returns a shared array and allocates nothing. */
    public static final int READY_ROWS = 1 << 17;

    private static final int[] ASCENDING = newAscending(READY_ROWS);

    private Rows() {}

    /** The numbers 0, 1, 2 and so on, at least {@code count} of them, in an array that nobody may change. */
    public static int[] ascending(int count) {
        return count <= ASCENDING.length ? ASCENDING : newAscending(count);
    }

    /** The {@code count} numbers from {@code first} up. */
    public static int[] range(int first, int count, Scratch scratch) {
        return shifted(ascending(count), count, first, scratch);
    }

    public static int[] shifted(int[] rows, int count, int distance, Scratch scratch) {
        int[] shifted = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            shifted[i] = rows[i] + distance;
        }
        return shifted;
    }

    public static int[] gather(int[] values, int[] rows, int count, Scratch scratch) {
        int[] gathered = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            gathered[i] = values[rows[i]];
        }
        return gathered;
    }

    public static long[] gather(long[] values, int[] rows, int count, Scratch scratch) {
        long[] gathered = scratch.longs(count);
        for (int i = 0; i < count; i++) {
            gathered[i] = values[rows[i]];
        }
        return gathered;
    }

    /** Copies to {@code kept} those of {@code rows} whose flag is {@code wanted}, and counts them. The two may be one array. */
    public static int keep(boolean[] flags, boolean wanted, int[] rows, int count, int[] kept) {
        int found = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            kept[found] = row;
            found += flags[row] == wanted ? 1 : 0;
        }
        return found;
    }

    /** For each of so many entries of a dictionary, 1 if it is among the {@code count} that pass a filter, and else 0. */
    public static byte[] verdicts(int[] passing, int count, int entries) {
        byte[] verdicts = new byte[entries];
        for (int i = 0; i < count; i++) {
            verdicts[passing[i]] = 1;
        }
        return verdicts;
    }

    /** Writes the numbers of the rows whose entry passes, by its {@linkplain #verdicts verdict}, and counts them. */
    public static int keep(byte[] verdicts, int[] ids, int count, int[] kept) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            kept[found] = row;
            found += verdicts[ids[row]];
        }
        return found;
    }

    /** The distinct values among the first {@code count}, ascending. */
    public static int[] distinct(int[] values, int count) {
        return Arrays.stream(values, 0, count).sorted().distinct().toArray();
    }

    /** The position of each of the first {@code count} values among those that {@link #distinct} gave. */
    public static int[] positionsIn(int[] distinct, int[] values, int count, Scratch scratch) {
        int[] positions = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            positions[i] = Arrays.binarySearch(distinct, values[i]);
        }
        return positions;
    }

    /** Sets the flags of the given rows. */
    public static void flag(int[] rows, int count, boolean[] flags) {
        for (int i = 0; i < count; i++) {
            flags[rows[i]] = true;
        }
    }

    private static int[] newAscending(int count) {
        int[] rows = new int[count];
        for (int row = 0; row < count; row++) {
            rows[row] = row;
        }
        return rows;
    }
}
