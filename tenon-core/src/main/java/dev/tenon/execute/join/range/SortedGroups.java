package dev.tenon.execute.join.range;

import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.sort.SortKeys;
import dev.tenon.expression.Column;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The build rows of a join, grouped by their keys and sorted by one column within each group. The rows that have a probe
 * row's keys and satisfy its bounds on that column are then one span of positions. A row with a NULL that cannot match is
 * in no span. Read-only, and shared by threads.
 */
public final class SortedGroups {
    private static final List<Column> GROUP_AND_CODE =
            List.of(new Column(0, "group", Type.BIGINT), new Column(1, "code", Type.BIGINT));

    private final KeyGroups groups;
    private final int[] rows;
    private final int[] starts;
    private final @Nullable SortedColumn column;

    /** For each probe row, its group and its positions: {@code from}, inclusive, to {@code to}, which may be less. */
    public record Spans(int[] groups, int[] from, int[] to) {}

    private record SortedColumn(OrderCodes order, SortedLongs codes, List<Bound> bounds) {}

    private record Bound(int probePosition, boolean isLower, boolean strict) {}

    /** {@code bounds} are all on one build column, by which the rows ascend. Without any, they are only grouped. */
    public SortedGroups(KeyGroups groups, List<JoinInequality> bounds, IndexInput input) {
        this.groups = groups;
        OrderCodes order = bounds.isEmpty() ? null : OrderCodes.of(bounds.get(0).build(), false, input);
        input.memory().grow(Integer.BYTES * (groups.count() + 2L));
        this.starts = new int[groups.count() + 2];
        long[] numbers = count(groups, order, starts, input);
        SmallGroupSort small = order != null && SmallGroupSort.handles(starts)
                ? SmallGroupSort.of(numbers, order.codes(), starts, input)
                : null;
        this.rows = small == null ? radixSort(numbers, order, input) : small.rows();
        input.memory().shrink((long) Long.BYTES * numbers.length);
        this.column = order == null
                ? null
                : new SortedColumn(
                        order,
                        new SortedLongs(
                                small == null ? byPosition(order.codes(), rows, input) : small.codes(), starts, input),
                        Lists.map(
                                bounds,
                                bound -> new Bound(
                                        input.probePosition(bound.probe()),
                                        bound.wantsGreaterBuild(),
                                        bound.isStrict())));
    }

    /** The build row at each position. */
    public int[] rows() {
        return rows;
    }

    /** Group g is from {@code starts[g]} to {@code starts[g + 1]}. The last is empty, for probe rows without a group. */
    public int[] starts() {
        return starts;
    }

    public Spans find(Batch probe, Scratch scratch) {
        int count = probe.size();
        int[] groupOfRow = groups.ofProbeRows(probe, scratch);
        int[] from = Rows.gather(starts, groupOfRow, count, scratch);
        int[] to = Rows.gather(starts, Rows.shifted(groupOfRow, count, 1, scratch), count, scratch);
        for (int index = 0; column != null && index < column.bounds().size(); index++) {
            Bound bound = column.bounds().get(index);
            Vector values = probe.column(bound.probePosition());
            long[] cuts = column.order().cuts(values, bound.isLower() == bound.strict(), scratch);
            int[] positions = column.codes().firstAbove(groupOfRow, cuts, count, scratch);
            if (bound.isLower()) {
                raise(from, positions, count);
            } else {
                lower(to, positions, count);
            }
            emptyWhereNull(values, to);
        }
        return new Spans(groupOfRow, from, to);
    }

    /** Values that are listed by build row, in the order of the positions. */
    static long[] byPosition(long[] values, int[] rows, IndexInput input) {
        int count = rows.length;
        input.memory().grow((long) Long.BYTES * count);
        long[] ordered = new long[count];
        input.parallel().forRanges(count, Morsels.ROWS, (from, to) -> {
            for (int position = from; position < to; position++) {
                ordered[position] = values[rows[position]];
            }
        });
        return ordered;
    }

    static void raise(int[] from, int[] positions, int count) {
        for (int row = 0; row < count; row++) {
            from[row] = Math.max(from[row], positions[row]);
        }
    }

    static void emptyWhereNull(Vector values, int[] to) {
        boolean[] nulls = values.nulls();
        for (int row = 0; nulls != null && row < values.size(); row++) {
            to[row] = nulls[row] ? 0 : to[row];
        }
    }

    private static void lower(int[] to, int[] positions, int count) {
        for (int row = 0; row < count; row++) {
            to[row] = Math.min(to[row], positions[row]);
        }
    }

    /** Fills {@code starts}, and returns the group of each row: the last for a row that cannot match. */
    private static long[] count(KeyGroups groups, @Nullable OrderCodes order, int[] starts, IndexInput input) {
        int size = input.size();
        int none = groups.count();
        input.memory().grow((long) Long.BYTES * size);
        int[] groupOfRow = groups.ofBuildRows();
        long[] numbers = new long[size];
        long[] codes = order == null ? numbers : order.codes();
        for (int row = 0; row < size; row++) {
            int group = codes[row] == OrderCodes.BEFORE_ALL ? none : groupOfRow[row];
            numbers[row] = group;
            starts[group + 1]++;
        }
        starts[none + 1] = 0;
        for (int group = 0; group <= none; group++) {
            starts[group + 1] += starts[group];
        }
        return numbers;
    }

    private static int[] radixSort(long[] numbers, @Nullable OrderCodes order, IndexInput input) {
        int size = numbers.length;
        long[] codes = order == null ? numbers : order.codes();
        List<Column> by = GROUP_AND_CODE.subList(0, order == null ? 1 : 2);
        return SortKeys.of(Lists.map(by, key -> new SortKey(key, false, false)), GROUP_AND_CODE)
                .in(
                        Batch.of(size, List.of(new LongVector(size, numbers, null), new LongVector(size, codes, null))),
                        Scratch.HEAP)
                .order(input.memory(), input.scheduler(), input.parallel());
    }
}
