package dev.tenon.execute.aggregate;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Column;
import dev.tenon.expression.Projector;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.function.BiConsumer;

/** Turns one thread's input batches into grouping keys and aggregate arguments, in slices of bounded size. */
final class AggregationInput implements AutoCloseable {
    private final int[] keyPositions;
    private final Projector arguments;
    private final BoundedEvaluator evaluator;

    private record Slice(Batch keys, Batch arguments) {}

    AggregationInput(List<Column> layout, int[] keyPositions, AggregateLayout aggregates, OperatorContext context) {
        this.keyPositions = keyPositions;
        this.arguments = new Projector(aggregates.arguments(), layout, context.environment());
        this.evaluator = new BoundedEvaluator(aggregates.arguments().size(), context);
    }

    /** Passes on the keys and the arguments of each slice, which are valid during the call. */
    void forEachSlice(Batch batch, BiConsumer<Batch, Batch> action) {
        evaluator.start(batch);
        while (evaluator.hasNext()) {
            Slice slice = evaluator.next(
                    (rows, scratch) -> new Slice(rows.project(keyPositions), arguments.project(rows, scratch)));
            // An argument can refer to far more than was computed, as a long constant does.
            int first = 0;
            for (Batch values : BatchSplitter.split(slice.arguments())) {
                action.accept(slice.keys().slice(first, values.size(), Scratch.HEAP), values);
                first += values.size();
            }
        }
    }

    @Override
    public void close() {
        evaluator.close();
    }
}
