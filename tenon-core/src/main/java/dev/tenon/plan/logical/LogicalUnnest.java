package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Returns each input row once for each element of its lists, with the element. Several lists run side by side, and the shorter ones are
 * padded with NULLs.
 *
 * @param ordinality the element's position, from 1
 * @param outer whether a row without elements is kept, with NULLs
 */
public record LogicalUnnest(
        LogicalPlan input,
        List<Expression> lists,
        List<Column> elements,
        @Nullable Column ordinality,
        boolean outer) implements LogicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return Lists.concat(input.columns(), definedColumns());
    }

    @Override
    public LogicalUnnest withInput(LogicalPlan input) {
        return new LogicalUnnest(input, lists, elements, ordinality, outer);
    }

    @Override
    public List<Expression> expressions() {
        return lists;
    }

    @Override
    public List<Column> definedColumns() {
        return ordinality == null ? elements : Lists.concat(elements, List.of(ordinality));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitUnnest(this);
    }
}
