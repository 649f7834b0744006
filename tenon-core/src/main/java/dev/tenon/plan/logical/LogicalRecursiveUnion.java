package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Alias;
import java.util.List;

/**
 * A recursive WITH item: the rows of {@code anchor}, then those of {@code step} over the previous iteration's rows,
 * until an iteration returns none.
 *
 * <p>It is a leaf, and so an optimization fence: a filter or limit that moved into the step would change the input of
 * later iterations. Its two {@linkplain #subplans subplans} are optimized separately.
 *
 * @param id that of the {@link LogicalWorkTableScan}s in the step
 * @param distinct UNION, not UNION ALL: an iteration drops the rows that were returned before
 */
public record LogicalRecursiveUnion(
        int id, Alias alias, boolean distinct, LogicalPlan anchor, LogicalPlan step, List<Column> columns)
        implements LogicalPlan.NamedLeaf {
    @Override
    public List<LogicalPlan> subplans() {
        return List.of(anchor, step);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitRecursiveUnion(this);
    }
}
