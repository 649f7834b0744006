package dev.tenon.execute.stream;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Selector;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes the rows for which a condition is TRUE, as a selection over the input batch. */
public final class FilterOperator implements Operator {
    private final Scratch scratch = new Scratch();
    private final Selector selector;
    private final BoundedEvaluator evaluator;
    private @Nullable Batch pending;

    public FilterOperator(Expression condition, List<Column> layout, OperatorContext context) {
        this.selector = new Selector(condition, layout, context.environment());
        this.evaluator = new BoundedEvaluator(Expressions.columnsOf(condition).size(), context);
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
        int count = evaluator.select(selector, input, selected);
        return count == input.size() ? input : input.select(selected, count, scratch);
    }

    @Override
    public void close() {
        evaluator.close();
    }
}
