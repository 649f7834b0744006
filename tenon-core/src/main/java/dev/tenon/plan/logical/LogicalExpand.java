package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;

/**
 * Returns each input row once per projection, as for grouping sets. A column that every projection passes through
 * keeps its id.
 */
public record LogicalExpand(LogicalPlan input, List<Column> columns, List<List<Expression>> projections)
        implements LogicalPlan.Unary {
    @Override
    public LogicalExpand withInput(LogicalPlan input) {
        return new LogicalExpand(input, columns, projections);
    }

    @Override
    public List<Expression> expressions() {
        return projections.stream().flatMap(List::stream).toList();
    }

    @Override
    public List<Column> definedColumns() {
        List<Column> passed = input.columns();
        return columns.stream().filter(column -> !passed.contains(column)).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitExpand(this);
    }
}
