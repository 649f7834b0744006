package dev.tenon.execute.scan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.Lists;
import dev.tenon.setting.RuntimeFilterTypes;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.BitmapKeyFilter;
import dev.tenon.vector.BloomKeyFilter;
import dev.tenon.vector.KeyFilter;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.RangeKeyFilter;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A superset of the values of one build key, held as key filters. All of them are used to skip splits, and the first also tests
 * rows.
 *
 * @param isEmpty whether it is known to have no value other than NULL
 * @param hasNull whether a NULL passes
 */
record KeySet(Type type, List<KeyFilter> filters, boolean isEmpty, boolean hasNull) implements Serializable {
    private static final double BITMAP_COST = 1.5;
    private static final double BLOOM_COST = 4;

    /** The set of which only the range of its canonical values is known, or (null) nothing. */
    static KeySet ofRange(Type type, @Nullable LongRange range, boolean hasNull, RuntimeFilterTypes types) {
        boolean isEmpty = range != null && range.isEmpty();
        return new KeySet(
                type,
                range == null || isEmpty || !types.allows(RuntimeFilterTypes.Kind.MIN_MAX)
                        ? List.of()
                        : List.of(new RangeKeyFilter(range)),
                isEmpty,
                hasNull);
    }

    /** The same set, with more selective filters before its own. */
    KeySet narrowedBy(List<KeyFilter> better) {
        return new KeySet(type, Lists.concat(better, filters), isEmpty, hasNull);
    }

    boolean testsRows() {
        return isEmpty || !filters.isEmpty();
    }

    /** As {@link FilterValues#select}, for a set that {@link #testsRows}. */
    int select(Vector keys, int[] selected, Scratch scratch) {
        Vector values = Keys.canonical(type, keys, scratch);
        int count = isEmpty || isRuledOutByEnds(values, scratch)
                ? 0
                : filters.get(0).select(values, selected, scratch);
        boolean[] nulls = values.nulls();
        if (!hasNull || nulls == null) {
            return count;
        }
        boolean[] passes = scratch.booleans(values.size(), false);
        System.arraycopy(nulls, 0, passes, 0, values.size());
        Rows.flag(selected, count, passes);
        return Rows.keep(passes, true, Rows.ascending(values.size()), values.size(), selected);
    }

    double costPerRow() {
        return isEmpty || filters.get(0) instanceof BitmapKeyFilter || filters.get(0) instanceof RangeKeyFilter
                ? BITMAP_COST
                : BLOOM_COST;
    }

    String kinds() {
        if (filters.isEmpty()) {
            return isEmpty ? (hasNull ? "only NULL" : "no keys") : "not made";
        }
        return filters.stream().map(KeyFilter::kind).collect(Collectors.joining(" + "));
    }

    /** Whether a column with these values may hold one of the keys. */
    boolean mayOccurIn(ValueRange values) {
        if (hasNull && values.mayHaveNulls()) {
            return true;
        }
        return values.mayHaveValues()
                && mayOccurWithin(Keys.canonical(
                        type, Vectors.of(type, Arrays.asList(values.min(), values.max())), Scratch.HEAP));
    }

    /** As {@link KeyFilter#mayHaveKeyWithin}. */
    boolean mayOccurWithin(Vector bounds) {
        return !isEmpty && filters.stream().allMatch(filter -> filter.mayHaveKeyWithin(bounds));
    }

    /** Predicates that the column satisfies wherever it holds one of the keys. An end of the range may be open. */
    List<Expression> rangeConditionsOn(Column column) {
        List<Expression> conditions = new ArrayList<>();
        for (KeyFilter filter : filters) {
            if (filter instanceof RangeKeyFilter ends && column.type().storage() == Storage.LONG) {
                if (ends.range().min() != Long.MIN_VALUE) {
                    conditions.add(compared(
                            column,
                            Comparison.Operator.GREATER_OR_EQUAL,
                            ends.range().min()));
                }
                if (ends.range().max() != Long.MAX_VALUE) {
                    conditions.add(compared(
                            column,
                            Comparison.Operator.LESS_OR_EQUAL,
                            ends.range().max()));
                }
            }
        }
        return conditions;
    }

    private static Expression compared(Column column, Comparison.Operator operator, long value) {
        return new Comparison(operator, column, new Literal(column.type(), Values.fromLong(column.type(), value)));
    }

    /** Sorted values can be ruled out by their first and last, which is worth trying before hashing each. */
    private boolean isRuledOutByEnds(Vector values, Scratch scratch) {
        return filters.size() > 1
                && filters.get(0) instanceof BloomKeyFilter
                && values instanceof LongVector longs
                && longs.isAscending()
                && !mayOccurWithin(longs.gather(new int[] {0, longs.size() - 1}, 2, scratch));
    }
}
