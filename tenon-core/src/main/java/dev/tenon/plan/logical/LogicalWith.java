package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/**
 * A common table expression: returns the rows of {@code body}, whose {@link LogicalSharedScan}s read {@code definition}.
 * The definition may be correlated only if none of its readers is in a subquery of the body.
 */
public record LogicalWith(int id, String name, LogicalPlan definition, LogicalPlan body) implements LogicalPlan {
    @Override
    public List<Column> columns() {
        return body.columns();
    }

    @Override
    public List<LogicalPlan> inputs() {
        return List.of(definition, body);
    }

    @Override
    public LogicalWith withInputs(List<LogicalPlan> inputs) {
        return new LogicalWith(id, name, inputs.get(0), inputs.get(1));
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public List<Column> definedColumns() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitWith(this);
    }
}
