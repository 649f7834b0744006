package dev.tenon.plan.physical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Returns each input row once for each element of its lists: see {@link dev.tenon.plan.logical.LogicalUnnest}.
 *
 * @param passed the columns of the input that it outputs
 */
public record PhysicalUnnest(
        PhysicalPlan input,
        List<Column> passed,
        List<Expression> lists,
        List<Column> elements,
        @Nullable Column ordinality,
        boolean outer,
        double rows)
        implements PhysicalPlan.Unary {
    @Override
    public List<Column> columns() {
        return Lists.concat(passed, ordinality == null ? elements : Lists.concat(elements, List.of(ordinality)));
    }

    @Override
    public PhysicalUnnest withInput(PhysicalPlan input) {
        return new PhysicalUnnest(input, passed, lists, elements, ordinality, outer, rows);
    }

    @Override
    public List<Expression> expressions() {
        return Lists.concat(lists, passed);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitUnnest(this);
    }
}
