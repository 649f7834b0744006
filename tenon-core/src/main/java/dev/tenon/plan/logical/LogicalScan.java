package dev.tenon.plan.logical;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Alias;
import java.util.List;

/**
 * Reads a table or files.
 *
 * @param fields the position in the source of each column
 */
public record LogicalScan(TableSource source, Alias alias, List<Column> columns, List<Integer> fields)
        implements LogicalPlan.NamedLeaf {
    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitScan(this);
    }
}
