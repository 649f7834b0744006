package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Alias;
import java.util.List;

/**
 * Reads rows that are materialized outside the subplan of a recursion: the previous iteration of the
 * {@link LogicalRecursiveUnion} with this id, or the definition of the {@link LogicalWith} with it. The latter is a
 * volatile WITH item, which must return the same rows in every iteration.
 *
 * @param name what EXPLAIN calls those rows
 * @param columns all their columns, in order
 */
public record LogicalWorkTableScan(int id, String name, Alias alias, List<Column> columns)
        implements LogicalPlan.NamedLeaf {
    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitWorkTableScan(this);
    }
}
