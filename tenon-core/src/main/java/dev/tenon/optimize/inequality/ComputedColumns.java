package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives columns to expressions over one input, for a node that reads only columns, and then adds them to that input. */
public final class ComputedColumns {
    private final ColumnFactory factory;
    private final Map<Expression, Column> columns = new LinkedHashMap<>();

    public ComputedColumns(ColumnFactory factory) {
        this.factory = factory;
    }

    public Column of(Expression value) {
        return columns.computeIfAbsent(
                value,
                unused -> value instanceof Column column
                        ? column
                        : factory.create(ExpressionPrinter.print(value), value.type()));
    }

    /** The input's columns, and the computed ones. */
    public LogicalPlan beside(LogicalPlan input) {
        return Nodes.extend(input, Lists.filter(assignments(), Assignment::isNew));
    }

    /** The input's columns, and the computed ones. */
    PhysicalPlan beside(PhysicalPlan input) {
        return over(input, Lists.map(input.columns(), Assignment::keep));
    }

    /** Only the columns that were asked for, and {@code others}. */
    PhysicalPlan over(PhysicalPlan input, List<Assignment> others) {
        List<Assignment> all = Lists.union(assignments(), others);
        return Set.copyOf(all).equals(Set.copyOf(Lists.map(input.columns(), Assignment::keep)))
                ? input
                : new PhysicalProject(input, all, input.rows());
    }

    private List<Assignment> assignments() {
        return Nodes.assign(List.copyOf(columns.values()), List.copyOf(columns.keySet()));
    }
}
