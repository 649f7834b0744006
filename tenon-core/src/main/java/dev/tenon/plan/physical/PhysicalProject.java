package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Assignment;
import java.util.List;

/** Computes one output column per assignment. A column that only passes through is not copied. */
public record PhysicalProject(PhysicalPlan input, List<Assignment> assignments, double rows)
        implements PhysicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return assignments.stream().map(Assignment::column).toList();
    }

    @Override
    public PhysicalProject withInput(PhysicalPlan input) {
        return new PhysicalProject(input, assignments, rows);
    }

    @Override
    public List<Expression> expressions() {
        return assignments.stream().map(Assignment::value).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitProject(this);
    }
}
