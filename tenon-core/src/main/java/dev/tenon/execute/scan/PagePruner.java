package dev.tenon.execute.scan;

import dev.tenon.catalog.source.SkippingIndex;
import dev.tenon.catalog.source.Split;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.DiscreteValues;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.RangePruner;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides by the {@link SkippingIndex}es of the filtered columns which rows of a split need not be read: all of them, if a Bloom
 * filter has none of the wanted values, or those of the pages whose bounds rule them out. For one thread.
 */
final class PagePruner {
    /** One absent value in a hundred passes a usual Bloom filter, so with many more than this nearly every split would. */
    static final int MAX_PROBED_VALUES = 32;

    private final PhysicalScan scan;
    private final Map<RuntimeFilter, ? extends FilterValues> runtimeFilters;
    private final SplitPruner splits;
    private final OperatorContext context;
    private final List<FilteredColumn> columns = new ArrayList<>();
    private final Queue<Gap> gaps = new PriorityQueue<>(Comparator.comparingLong(Gap::firstRow));

    /** Rows of the split that cannot pass a runtime filter or, if that is null, the scan's conditions. */
    private record Gap(long firstRow, long endRow, @Nullable RuntimeFilter filter) {}

    private static final class FilteredColumn {
        final Column column;
        int fruitlessSplits;

        FilteredColumn(Column column) {
            this.column = column;
        }

        /** An index that rules nothing out is read with exponential backoff. */
        boolean isWorthReading() {
            return Integer.bitCount(++fruitlessSplits) == 1;
        }
    }

    PagePruner(
            PhysicalScan scan,
            Map<RuntimeFilter, ? extends FilterValues> runtimeFilters,
            SplitPruner splits,
            OperatorContext context) {
        this.scan = scan;
        this.runtimeFilters = runtimeFilters;
        this.splits = splits;
        this.context = context;
        if (!scan.source().isInMemory()) {
            Set<Column> filtered = new LinkedHashSet<>();
            scan.filters().forEach(filter -> filtered.addAll(Expressions.columnsOf(filter)));
            runtimeFilters.keySet().forEach(filter -> filtered.addAll(filter.columns()));
            filtered.forEach(column -> columns.add(new FilteredColumn(column)));
        }
    }

    /** Starts on a split. False if none of its rows can pass, and then it is counted as skipped. */
    boolean open(Split split) {
        gaps.clear();
        for (FilteredColumn filtered : columns) {
            SkippingIndex index = split.index(splits.fieldOf(filtered.column));
            if (index != null && filtered.isWorthReading()) {
                if (lacksValues(filtered.column, index)) {
                    filtered.fruitlessSplits = 0;
                    context.profile().add(Counter.SPLITS_SKIPPED, 1);
                    return false;
                } else if (addGaps(split, filtered.column, index)) {
                    filtered.fruitlessSplits = 0;
                }
            }
        }
        return true;
    }

    /** The first row from this one on that may pass. Rows are asked for in ascending order. */
    long nextWanted(long row) {
        long wanted = row;
        while (!gaps.isEmpty() && gaps.element().firstRow() <= wanted) {
            Gap gap = gaps.remove();
            long rows = Math.max(0, gap.endRow() - wanted);
            wanted += rows;
            context.profile().add(Counter.ROWS_IN_SKIPPED_PAGES, rows);
            if (gap.filter() != null) {
                context.profile().add(gap.filter(), new FilterProfile("", 0, rows, rows, 0));
                context.profile().add(Counter.RUNTIME_FILTER_REJECTED, rows);
            }
        }
        return wanted;
    }

    /** Where the rows end that start at {@link #nextWanted}. */
    long endOfWanted() {
        return gaps.isEmpty() ? Long.MAX_VALUE : gaps.element().firstRow();
    }

    private boolean lacksValues(Column column, SkippingIndex index) {
        if (DiscreteValues.asVector(column, scan.filters())
                .filter(values -> values.size() > 0 && lacks(index, values))
                .isPresent()) {
            return true;
        }
        for (Map.Entry<RuntimeFilter, ? extends FilterValues> filter : runtimeFilters.entrySet()) {
            if (filter.getValue() instanceof BuildKeys keys
                    && filter.getKey().soleColumn().filter(column::equals).isPresent()
                    && keys.listed().filter(values -> lacks(index, values)).isPresent()) {
                context.profile().add(filter.getKey(), new FilterProfile("", 1, 0, 0, 0));
                return true;
            }
        }
        return false;
    }

    /** A Bloom filter says nothing of NULL. */
    private static boolean lacks(SkippingIndex index, Vector values) {
        return values.size() <= MAX_PROBED_VALUES
                && Nulls.count(values.nulls(), values.size()) == 0
                && !index.mayContainAny(values);
    }

    private boolean addGaps(Split split, Column column, SkippingIndex index) {
        int before = gaps.size();
        List<Expression> conditions = Lists.filter(
                scan.filters(), filter -> Expressions.columnsOf(filter).contains(column));
        for (SkippingIndex.Page page : index.pages()) {
            Function<Column, ValueRange> ranges =
                    other -> other.equals(column) ? page.range() : split.range(splits.fieldOf(other));
            boolean matches = conditions.stream().allMatch(condition -> RangePruner.mayMatch(condition, ranges));
            RuntimeFilter rejecting = matches ? splits.rejecting(ranges, runtimeFilters) : null;
            if (!matches || rejecting != null) {
                gaps.add(new Gap(page.firstRow(), page.endRow(), rejecting));
            }
        }
        return gaps.size() > before;
    }
}
