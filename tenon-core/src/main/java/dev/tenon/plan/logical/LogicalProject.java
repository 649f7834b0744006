package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Assignment;
import java.util.List;

/** Computes one output column per assignment. */
public record LogicalProject(LogicalPlan input, List<Assignment> assignments) implements LogicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return assignments.stream().map(Assignment::column).toList();
    }

    @Override
    public LogicalProject withInput(LogicalPlan input) {
        return new LogicalProject(input, assignments);
    }

    @Override
    public List<Expression> expressions() {
        return assignments.stream().map(Assignment::value).toList();
    }

    @Override
    public List<Column> definedColumns() {
        return assignments.stream()
                .filter(Assignment::isNew)
                .map(Assignment::column)
                .toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitProject(this);
    }
}
