package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Alias;
import java.util.List;

/**
 * Reads the definition of the {@link LogicalWith} that has this id.
 *
 * @param sources the column of the definition for each output column
 */
public record LogicalSharedScan(int id, Alias alias, List<Column> columns, List<Column> sources)
        implements LogicalPlan.NamedLeaf {
    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitSharedScan(this);
    }
}
