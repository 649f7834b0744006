package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RangeReader;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.Arrays;

/** ORDER BY, with its LIMIT: a sink for the rows, then {@link #sort}, then a source of them in order. */
public final class Sorter implements Sink, Source {
    /** With a greater limit, the repeated sorts of {@link TopRows} cost more than they save. */
    private static final int MAX_TOP_ROWS = 1 << 17;

    private final PhysicalPlan.Sort sort;
    private final OperatorContext context;
    private final Reservation memory;
    private final RowCollector collector;
    private SortedRows sorted = SortedRows.NONE;

    public Sorter(PhysicalPlan.Sort sort, OperatorContext context) {
        this.sort = sort;
        this.context = context;
        this.memory = context.reserve("a sort");
        this.collector = new RowCollector(memory);
    }

    @Override
    public Writer newWriter() {
        boolean few =
                sort.count() <= MAX_TOP_ROWS - sort.offset() && !sort.keys().isEmpty();
        return few ? new TopRows(sort, (int) Math.max(1, sort.offset() + sort.count()), collector, context) : collector;
    }

    public void sort() {
        Batch rows = collector.takeAsOne(Layouts.types(sort.columns()), context.scheduler());
        sorted = SortedRows.of(rows, sort.columns(), sort.keys(), memory, context.scheduler());
        int from = (int) Math.min(sort.offset(), sorted.size());
        int count = (int) Math.min(sort.count(), sorted.size() - from);
        if (count < sorted.size()) {
            sorted = new SortedRows(rows, Arrays.copyOfRange(sorted.order(), from, from + count));
        }
    }

    @Override
    public int morselCount() {
        return Morsels.count(sorted.size(), Morsels.ROWS);
    }

    @Override
    public Reader newReader() {
        return new RangeReader(context.batchSize()) {
            @Override
            public void open(int morsel) {
                setMorsel(morsel, sorted.size());
            }

            @Override
            protected Batch read(int[] positions, int count, Scratch lender) {
                return sorted.at(positions, count, lender);
            }
        };
    }

    public void release() {
        sorted = SortedRows.NONE;
        memory.close();
    }
}
