package dev.tenon.execute.scan;

import dev.tenon.execute.sort.TopNBound;
import dev.tenon.plan.SortKey;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The bound of a top-N as a runtime filter. Unlike a join's keys, it appears and tightens while the scans run. */
public record SortBound(TopNBound bound) implements FilterValues {
    @Override
    public String kinds() {
        return "top-N bound";
    }

    @Override
    public boolean testsRows() {
        return bound.isSet();
    }

    /** The later keys are gathered and compared only for the rows that an abbreviation of the first does not rule out. */
    @Override
    public int select(Batch keys, int[] selected, Scratch scratch) {
        int found = bound.select(keys.column(0), selected, scratch);
        if (found == 0 || (keys.columnCount() == 1 && keys.column(0) instanceof LongVector)) {
            return found;
        }
        int[] kept = scratch.ints(found);
        int count = bound.selectExactly(keys.select(selected, found, scratch).columns(), kept, scratch);
        for (int i = 0; i < count; i++) {
            selected[i] = selected[kept[i]];
        }
        return count;
    }

    @Override
    public double costPerRow() {
        return 1;
    }

    @Override
    public boolean precedesExchange() {
        return false;
    }

    @Override
    public boolean mayPass(List<ValueRange> keys) {
        List<@Nullable Object> best = bestRow(keys);
        return best.isEmpty()
                || passes(IntStream.range(0, best.size())
                        .mapToObj(key -> Vectors.of(typeOf(key), best.subList(key, key + 1)))
                        .toList());
    }

    @Override
    public boolean mayPassWithin(LongRange firstKey) {
        SortKey key = bound.keys().get(0);
        long[] best = {key.descending() ? firstKey.max() : firstKey.min()};
        return key.nullsFirst() || passes(List.of(new LongVector(1, best, null)));
    }

    /** The items in the order of the best row that each may hold, so that the bound tightens early. Ties keep their order. */
    <T> List<T> bestFirst(List<T> items, Function<T, List<ValueRange>> ranges) {
        return items.stream()
                .map(item -> Map.entry(item, bestRow(ranges.apply(item))))
                .sorted(Map.Entry.comparingByValue(this::compare))
                .map(Map.Entry::getKey)
                .toList();
    }

    private boolean passes(List<Vector> row) {
        return !bound.isSet() || bound.selectExactly(row, new int[1], Scratch.HEAP) > 0;
    }

    /** Keys that sort no later than those of any row within the ranges. They end before the first key that has no such bound. */
    private List<@Nullable Object> bestRow(List<ValueRange> ranges) {
        List<@Nullable Object> best = new ArrayList<>();
        for (ValueRange range : ranges) {
            SortKey key = bound.keys().get(best.size());
            boolean isNull = !range.mayHaveValues() || (range.mayHaveNulls() && key.nullsFirst());
            Object end = key.descending() ? range.max() : range.min();
            if (!isNull && end == null) {
                break;
            }
            best.add(isNull ? null : end);
        }
        return best;
    }

    /** A missing key sorts first, as it may have any value. */
    private int compare(List<@Nullable Object> one, List<@Nullable Object> other) {
        for (int index = 0; index < Math.min(one.size(), other.size()); index++) {
            SortKey key = bound.keys().get(index);
            Object left = one.get(index);
            Object right = other.get(index);
            int order = left == null || right == null
                    ? Boolean.compare(left == null, right == null) * (key.nullsFirst() ? -1 : 1)
                    : Integer.signum(Values.compare(typeOf(index), left, right)) * (key.descending() ? -1 : 1);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(one.size(), other.size());
    }

    private Type typeOf(int key) {
        return bound.keys().get(key).column().type();
    }
}
