package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.MaterializedSource;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.spill.ChunkStore;

/** The ORDER BY operator, with an optional LIMIT. It collects rows as a sink, and {@link #sort} then sorts them. */
public final class Sorter implements Sink {
    /** With a greater limit, the repeated sorts of {@link TopNFilter} cost more than they save. */
    private static final int MAX_TOP_ROWS = 1 << 17;

    private final PhysicalSort sort;
    private final OperatorContext context;
    private final ChunkStore store;
    private final RowCollector collector;

    public Sorter(PhysicalSort sort, OperatorContext context) {
        this.sort = sort;
        this.context = context;
        this.store = context.newStore("a sort");
        this.collector = new RowCollector(store);
    }

    @Override
    public Writer newWriter() {
        boolean few =
                sort.count() <= MAX_TOP_ROWS - sort.offset() && !sort.keys().isEmpty();
        return few
                ? new TopNFilter(sort, (int) Math.max(1, sort.offset() + sort.count()), collector, context)
                : collector;
    }

    public void sort(MaterializedSource result) {
        ExternalSort external = new ExternalSort(sort.columns(), sort.keys(), store, Long.MAX_VALUE, context);
        result.hold(external.sort(collector.takeChunks()), sort.offset(), sort.count());
    }
}
