package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/** Returns each input row once per projection, as for grouping sets. */
public record PhysicalExpand(PhysicalPlan input, List<Column> columns, List<List<Expression>> projections, double rows)
        implements PhysicalPlan.Unary {
    @Override
    public PhysicalExpand withInput(PhysicalPlan input) {
        return new PhysicalExpand(input, columns, projections, rows);
    }

    @Override
    public List<Expression> expressions() {
        return projections.stream().flatMap(List::stream).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitExpand(this);
    }
}
