package dev.tenon.execute.join.range;

import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.pipeline.Morsels;

/**
 * Sorts rows by their group and then by a code, where every group is small, as in the price history of each product. A
 * counting sort moves each row and its code once, and an insertion sort within each group then reads memory in order. A radix
 * sort would fetch the codes of every group at random. The sort is stable.
 *
 * @param rows the row at each position
 * @param codes the code at each position
 */
record SmallGroupSort(int[] rows, long[] codes) {
    /** Up to here, an insertion sort of a group costs less than the passes of a radix sort. */
    private static final int MAX_GROUP_ROWS = 64;

    /** Each part reads all group numbers to find its own rows, so more parts gain nothing. */
    private static final int MAX_PARTS = 4;

    private static final int ROWS_PER_STEP = 1024;

    static boolean handles(int[] starts) {
        for (int group = 0; group + 1 < starts.length; group++) {
            if (starts[group + 1] - starts[group] > MAX_GROUP_ROWS) {
                return false;
            }
        }
        return true;
    }

    /** {@code starts} is as in {@link SortedGroups}. The rows of its last group, which is empty there, follow unsorted. */
    static SmallGroupSort of(long[] groupOfRow, long[] codeOfRow, int[] starts, IndexInput input) {
        int size = groupOfRow.length;
        int groups = starts.length - 1;
        input.memory().grow((long) (Integer.BYTES + Long.BYTES) * size + (long) Integer.BYTES * groups);
        SmallGroupSort sort = new SmallGroupSort(new int[size], new long[size]);
        int[] next = starts.clone();
        int parts =
                size < Morsels.ROWS ? 1 : Math.min(MAX_PARTS, input.scheduler().threads());
        input.parallel().forRanges(groups, Morsels.count(groups, parts), (from, to) -> {
            sort.scatter(groupOfRow, codeOfRow, next, from, to);
            input.scheduler().check();
            for (int group = from; group < to; group++) {
                sort.insertionSort(starts[group], starts[group + 1]);
            }
        });
        input.memory().shrink((long) Integer.BYTES * groups);
        return sort;
    }

    /** Picks its rows without a branch, a batch at a time, since which rows belong to these groups cannot be predicted. */
    private void scatter(long[] groupOfRow, long[] codeOfRow, int[] next, int fromGroup, int toGroup) {
        int[] own = new int[Math.min(groupOfRow.length, ROWS_PER_STEP)];
        for (int first = 0; first < groupOfRow.length; first += own.length) {
            int count = 0;
            for (int row = first; row < Math.min(groupOfRow.length, first + own.length); row++) {
                own[count] = row;
                count += (int) (((fromGroup - 1 - groupOfRow[row]) & (groupOfRow[row] - toGroup)) >>> 63);
            }
            for (int i = 0; i < count; i++) {
                int position = next[(int) groupOfRow[own[i]]]++;
                rows[position] = own[i];
                codes[position] = codeOfRow[own[i]];
            }
        }
    }

    private void insertionSort(int from, int to) {
        for (int position = from + 1; position < to; position++) {
            int row = rows[position];
            long code = codes[position];
            int place = position;
            for (; place > from && codes[place - 1] > code; place--) {
                rows[place] = rows[place - 1];
                codes[place] = codes[place - 1];
            }
            rows[place] = row;
            codes[place] = code;
        }
    }
}
