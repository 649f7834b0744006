package dev.tenon.execute.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Split;
import dev.tenon.catalog.TableReader;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.expression.Column;
import dev.tenon.expression.RangePruner;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.profile.Counter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.type.ValueRange;
import java.io.Reader;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads a table with one split per morsel, leaving out the splits in which no row can pass the filters. */
public final class TableScan implements Source {
    private final PhysicalPlan.Scan scan;
    private final Map<RuntimeFilter, BuildKeys> runtimeFilters;
    private final OperatorContext context;
    private List<? extends Split> splits = List.of();

    public TableScan(PhysicalPlan.Scan scan, Map<RuntimeFilter, BuildKeys> runtimeFilters, OperatorContext context) {
        this.scan = scan;
        this.runtimeFilters = runtimeFilters;
        this.context = context;
    }

    @Override
    public int morselCount() {
        runtimeFilters.forEach(
                (filter, keys) -> context.profile().add(filter, new FilterProfile(keys.kinds(), 0, 0, 0, 0)));
        List<? extends Split> all = scan.source().splits();
        splits = all.stream().filter(this::mayMatch).toList();
        if (splits.size() < all.size()) {
            context.profile().add(Counter.SPLITS_SKIPPED, all.size() - splits.size());
        }
        return splits.size();
    }

    @Override
    public Reader newReader() {
        List<Column> layout = scan.fields().keySet().stream()
                .sorted(Comparator.comparing(this::fieldOf))
                .toList();
        Reservation buffers = context.reserve("reading " + scan.source().name());
        TableReader reader =
                scan.source().newReader(layout.stream().map(this::fieldOf).toList(), buffers);
        ScanFilters filters = new ScanFilters(scan.filters(), runtimeFilters, layout, context.environment());
        return new ScanReader(
                splits,
                reader,
                buffers,
                filters,
                layout.size(),
                Layouts.positions(scan.columns(), layout),
                Layouts.types(scan.columns()),
                context);
    }

    private boolean mayMatch(Split split) {
        Function<Column, ValueRange> ranges = column -> split.range(fieldOf(column));
        if (!scan.filters().stream().allMatch(filter -> RangePruner.mayMatch(filter, ranges))) {
            return false;
        }
        for (Map.Entry<RuntimeFilter, BuildKeys> filter : runtimeFilters.entrySet()) {
            if (!filter.getValue().mayOccurIn(ranges.apply(filter.getKey().column()))) {
                context.profile().add(filter.getKey(), new FilterProfile("", 1, 0, 0, 0));
                return false;
            }
        }
        return true;
    }

    private int fieldOf(Column column) {
        return requireNonNull(scan.fields().get(column));
    }
}
