package dev.tenon.execute.stream;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Projector;
import dev.tenon.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates lists of expressions over each batch. A plain projection has one list; an expansion, as for GROUPING SETS,
 * outputs each batch once per list.
 */
public final class ProjectOperator implements Operator {
    private final List<Projector> projectors;
    private final BoundedEvaluator evaluator;
    private Batch input = Batch.EMPTY;
    private int current;

    public ProjectOperator(List<? extends List<Expression>> projections, List<Column> layout, OperatorContext context) {
        this.projectors = projections.stream()
                .map(projection -> new Projector(projection, layout, context.environment()))
                .toList();
        this.evaluator =
                new BoundedEvaluator(Math.max(layout.size(), projections.get(0).size()), context);
    }

    @Override
    public void accept(Batch batch) {
        input = batch;
        current = 0;
        evaluator.start(batch);
    }

    @Override
    public @Nullable Batch next() {
        if (!evaluator.hasNext()) {
            if (++current >= projectors.size()) {
                return null;
            }
            evaluator.start(input);
        }
        return evaluator.next(projectors.get(current)::project);
    }

    @Override
    public void close() {
        evaluator.close();
    }
}
