package dev.tenon.execute.stream;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.expression.Selector;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import org.jspecify.annotations.Nullable;

/** Keeps the rows for which a condition is true. */
public final class FilterOperator implements Operator {
    private final Scratch scratch = new Scratch();
    private final Selector selector;
    private @Nullable Batch pending;

    public FilterOperator(Selector selector) {
        this.selector = selector;
    }

    @Override
    public void accept(Batch input) {
        pending = input;
    }

    @Override
    public @Nullable Batch next() {
        Batch input = pending;
        if (input == null) {
            return null;
        }
        pending = null;
        scratch.reset();
        int[] selected = scratch.ints(input.size());
        int count = selector.select(input, selected, scratch);
        return count == input.size() ? input : input.select(selected, count, scratch);
    }
}
