package dev.tenon.execute.scan;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.profile.OperatorProfile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The filters of one thread's scan. Those that cannot fail run first, ordered adaptively by cost per rejected row.
 * Those that can fail follow in the order written, so each sees only the rows that passed its guards.
 */
final class ScanFilters {
    private static final int WINDOWS_PER_REVIEW = 8;

    private final List<ScanFilter> movable = new ArrayList<>();
    private final List<ScanFilter> guarded = new ArrayList<>();
    private int windows;

    ScanFilters(
            List<Expression> conditions,
            Map<RuntimeFilter, ? extends FilterValues> runtimeFilters,
            List<Column> layout,
            OperatorContext context) {
        // Conditions on the same columns go together, since the evaluator fuses the two ends of a range.
        Map<Set<Column>, List<Expression>> byColumns = new LinkedHashMap<>();
        for (Expression condition : conditions) {
            if (Expressions.canFail(condition)) {
                guarded.add(filterOf(condition, layout, context));
            } else {
                byColumns
                        .computeIfAbsent(Expressions.columnsOf(condition), unused -> new ArrayList<>())
                        .add(condition);
            }
        }
        byColumns.values().forEach(group -> movable.add(filterOf(Expressions.and(group), layout, context)));
        runtimeFilters.forEach(
                (target, values) -> movable.add(new ScanFilter.KeyTest(target, values, layout, context)));
    }

    void apply(ScanWindow window) {
        applyAll(movable, window);
        applyAll(guarded, window);
        if (++windows % WINDOWS_PER_REVIEW == 0) {
            movable.sort(Comparator.comparingDouble(ScanFilter::costPerRejection));
            movable.forEach(ScanFilter::review);
        }
    }

    void close(OperatorProfile profile) {
        movable.forEach(filter -> filter.close(profile));
        guarded.forEach(filter -> filter.close(profile));
    }

    private static void applyAll(List<ScanFilter> filters, ScanWindow window) {
        for (int index = 0; index < filters.size() && window.size() > 0; index++) {
            filters.get(index).apply(window);
        }
    }

    private static ScanFilter filterOf(Expression condition, List<Column> layout, OperatorContext context) {
        return new ScanFilter.Condition(condition, List.copyOf(Expressions.columnsOf(condition)), layout, context);
    }
}
