package dev.tenon.execute.scan;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies runtime filters to rows that do not come from a table scan, such as those of a materialized WITH item. */
public final class RuntimeFilterOperator implements Operator {
    private final ScanFilters filters;
    private final ScanWindow window;
    private final int[] all;
    private final OperatorProfile profile;
    private Batch input = Batch.EMPTY;
    private boolean pending;

    public RuntimeFilterOperator(
            Map<RuntimeFilter, ? extends FilterValues> runtimeFilters, List<Column> layout, OperatorContext context) {
        this.filters = new ScanFilters(List.of(), runtimeFilters, layout, context);
        this.window = new ScanWindow(
                (column, rows, count, scratch) -> count == input.size()
                        ? input.column(column)
                        : input.column(column).gather(rows, count, scratch),
                layout.size());
        this.all = Layouts.positions(layout, layout);
        this.profile = context.profile();
        runtimeFilters.forEach((filter, keys) -> profile.add(filter, new FilterProfile(keys.kinds(), 0, 0, 0, 0)));
    }

    @Override
    public void accept(Batch batch) {
        input = batch;
        pending = true;
    }

    @Override
    public @Nullable Batch next() {
        if (!pending) {
            return null;
        }
        pending = false;
        window.begin(input.size());
        filters.apply(window);
        return window.size() == 0 ? Batch.EMPTY : window.columns(all);
    }

    @Override
    public void close() {
        filters.close(profile);
    }
}
