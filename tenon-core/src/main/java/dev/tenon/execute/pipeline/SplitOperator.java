package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import org.jspecify.annotations.Nullable;

/** Splits batches of wide rows before a sink, which may then copy whatever it is given. See {@link BatchSplitter}. */
final class SplitOperator implements Operator {
    private BatchSplitter slices = new BatchSplitter(Batch.EMPTY);

    @Override
    public void accept(Batch input) {
        slices = new BatchSplitter(input);
    }

    @Override
    public @Nullable Batch next() {
        return slices.hasNext() ? slices.next() : null;
    }
}
