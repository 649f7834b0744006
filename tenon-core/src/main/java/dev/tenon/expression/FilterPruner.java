package dev.tenon.expression;

import dev.tenon.function.Environment;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides from column ranges whether a scan's filters can be true in a partition or split. Where a column has one value
 * there, as a partition key does, any deterministic condition on it is evaluated for that value: a cast, a function or a
 * pattern. The rest is left to the {@link RangePruner}. A condition that fails for the value decides nothing, so its rows
 * are read, and raise the error if they reach it. Not thread-safe.
 */
public final class FilterPruner {
    private final List<Expression> filters;
    private final Environment environment;
    /** The columns that a filter reads other than by comparing them with constants. */
    private final Set<Column> computedOn = new LinkedHashSet<>();
    /** The filters for each combination of values, which many files or row groups share. */
    private final Map<Map<Column, Literal>, List<Expression>> folded = new HashMap<>();

    public FilterPruner(List<Expression> filters, Environment environment) {
        this.filters = filters;
        this.environment = environment;
        filters.forEach(this::collectComputedOn);
    }

    /** False only if no row within the ranges can pass all filters. */
    public boolean mayMatch(Function<Column, ValueRange> ranges) {
        return filtersFor(ranges).stream().allMatch(filter -> RangePruner.mayMatch(filter, ranges));
    }

    /** Whether the ranges show that every row passes, but for those for which a filter is NULL. */
    public boolean allMatch(Function<Column, ValueRange> ranges) {
        return filtersFor(ranges).stream().noneMatch(filter -> RangePruner.mayMatch(new Not(filter), ranges));
    }

    private List<Expression> filtersFor(Function<Column, ValueRange> ranges) {
        Map<Column, Literal> values = new HashMap<>();
        for (Column column : computedOn) {
            ValueRange range = ranges.apply(column);
            Object value = range.mayHaveValues() ? range.min() : null;
            if (range.isConstant() && !equalsOtherValues(column.type(), value)) {
                values.put(column, new Literal(column.type(), value));
            }
        }
        return values.isEmpty() ? filters : folded.computeIfAbsent(values, this::fold);
    }

    private List<Expression> fold(Map<Column, Literal> values) {
        return filters.stream()
                .map(filter -> ConstantFolder.fold(Expressions.substitute(filter, values), environment))
                .toList();
    }

    /** A function can tell apart some values that compare as equal: 0.0 and -0.0, or one month and 30 days. */
    private static boolean equalsOtherValues(Type type, @Nullable Object value) {
        return type.equals(Type.INTERVAL)
                || (type.isFloatingPoint() && value instanceof Number number && number.doubleValue() == 0);
    }

    private void collectComputedOn(Expression condition) {
        boolean comparesWithConstant = condition instanceof InList
                || condition instanceof IsNull
                || (condition instanceof Comparison comparison && comparison.right() instanceof Literal);
        if (condition instanceof And || condition instanceof Or || condition instanceof Not) {
            condition.children().forEach(this::collectComputedOn);
        } else if (!(comparesWithConstant && condition.children().get(0) instanceof Column)) {
            computedOn.addAll(Expressions.columnsOf(condition));
        }
    }
}
