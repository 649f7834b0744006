package dev.tenon.execute.stream;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Projector;
import dev.tenon.function.Environment;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each batch once per projection: one for a plain projection, several to expand rows. */
public final class ProjectOperator implements Operator {
    private final Scratch scratch = new Scratch();
    private final List<Projector> projectors;
    private Batch input = Batch.EMPTY;
    private int next;

    public ProjectOperator(List<? extends List<Expression>> projections, List<Column> layout, Environment environment) {
        projectors = projections.stream()
                .map(projection -> new Projector(projection, layout, environment))
                .toList();
    }

    @Override
    public void accept(Batch batch) {
        input = batch;
        next = 0;
    }

    @Override
    public @Nullable Batch next() {
        scratch.reset();
        return next < projectors.size() ? projectors.get(next++).project(input, scratch) : null;
    }
}
