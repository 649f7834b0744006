package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/**
 * UNION, INTERSECT or EXCEPT. The inputs' columns match the output columns by position and type. Only a union has more
 * than two inputs.
 */
public record LogicalSetOperation(Kind kind, boolean all, List<LogicalPlan> inputs, List<Column> columns)
        implements LogicalPlan {
    public enum Kind {
        UNION,
        INTERSECT,
        EXCEPT
    }

    @Override
    public LogicalSetOperation withInputs(List<LogicalPlan> inputs) {
        return new LogicalSetOperation(kind, all, inputs, columns);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public List<Column> definedColumns() {
        return columns;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitSetOperation(this);
    }
}
