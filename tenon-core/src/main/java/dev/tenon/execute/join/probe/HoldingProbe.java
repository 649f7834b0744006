package dev.tenon.execute.join.probe;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * A probe operator that only buffers its input, in morsel order, for algorithms that need the whole probe side first.
 */
public final class HoldingProbe implements Operator {
    private final RowCollector collector;
    private int morsel;

    public HoldingProbe(RowCollector collector) {
        this.collector = collector;
    }

    @Override
    public void open(int number) {
        morsel = number;
    }

    @Override
    public void accept(Batch input) {
        collector.accept(morsel, input);
    }

    @Override
    public @Nullable Batch next() {
        return null;
    }
}
