package dev.tenon.execute.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.Split;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.FilterPruner;
import dev.tenon.expression.RangeEvaluator;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.type.ValueRange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides by their statistics which splits of a scan need to be read, and in which order. */
final class SplitPruner {
    private final PhysicalScan scan;
    private final FilterPruner conditions;
    private final Map<RuntimeFilter, ? extends FilterValues> runtimeFilters;
    private final Map<RuntimeFilter, SortBound> bounds = new LinkedHashMap<>();
    private final OperatorContext context;

    SplitPruner(PhysicalScan scan, Map<RuntimeFilter, ? extends FilterValues> runtimeFilters, OperatorContext context) {
        this.scan = scan;
        this.conditions = new FilterPruner(scan.filters(), context.environment());
        this.runtimeFilters = runtimeFilters;
        this.context = context;
        runtimeFilters.forEach((filter, values) -> {
            if (values instanceof SortBound bound) {
                bounds.put(filter, bound);
            }
        });
    }

    /** Whether no row of the split can pass the filters. If so, it is counted as skipped. Unlike the other methods, it is not thread-safe. */
    boolean skips(Split split) {
        if (conditions.mayMatch(rangesOf(split))) {
            return skips(split, runtimeFilters);
        }
        context.profile().add(Counter.SPLITS_SKIPPED, 1);
        return true;
    }

    /** As {@link #skips}, for a top-N's bound, which has tightened since the splits were listed. */
    boolean skipsByBound(Split split) {
        return skips(split, bounds);
    }

    /** As {@link #skipsByBound}, for a split that has been started and so is not counted. */
    boolean isPastBound(Split split) {
        return rejecting(rangesOf(split), bounds) != null;
    }

    /** Whether the runtime filters may pass a row whose value of one field is in this range. */
    boolean mayPass(int field, ValueRange range) {
        Function<Column, ValueRange> ranges = column -> fieldOf(column) == field ? range : ValueRange.UNKNOWN;
        return runtimeFilters.entrySet().stream()
                .filter(filter -> filter.getKey().columns().stream().anyMatch(column -> fieldOf(column) == field))
                .allMatch(filter -> filter.getValue().mayPass(keyRanges(filter.getKey(), ranges)));
    }

    /** The splits in the order in which to read them: below a top-N the most promising first, and otherwise as they are. */
    <T extends Split> List<T> ordered(List<T> splits) {
        return bounds.entrySet().stream()
                .findFirst()
                .map(bound -> bound.getValue().bestFirst(splits, split -> keyRanges(bound.getKey(), rangesOf(split))))
                .orElse(splits);
    }

    int fieldOf(Column column) {
        return requireNonNull(scan.fields().get(column));
    }

    private boolean skips(Split split, Map<RuntimeFilter, ? extends FilterValues> filters) {
        RuntimeFilter filter = rejecting(rangesOf(split), filters);
        if (filter != null) {
            context.profile().add(filter, new FilterProfile("", 1, 0, 0, 0));
            context.profile().add(Counter.SPLITS_SKIPPED, 1);
        }
        return filter != null;
    }

    /** The first of the filters that no row within the ranges can pass. */
    @Nullable
    RuntimeFilter rejecting(Function<Column, ValueRange> ranges, Map<RuntimeFilter, ? extends FilterValues> filters) {
        for (Map.Entry<RuntimeFilter, ? extends FilterValues> filter : filters.entrySet()) {
            if (!filter.getValue().mayPass(keyRanges(filter.getKey(), ranges))) {
                return filter.getKey();
            }
        }
        return null;
    }

    private Function<Column, ValueRange> rangesOf(Split split) {
        return column -> split.range(fieldOf(column));
    }

    private List<ValueRange> keyRanges(RuntimeFilter filter, Function<Column, ValueRange> ranges) {
        return Lists.map(filter.keys(), new RangeEvaluator(ranges, context.environment())::rangeOf);
    }
}
