package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.cast.Uuids;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.util.Optional;

/**
 * Removes the cast from one side of a join equality whose sides were both widened for an exact comparison. The other
 * side is converted to the first side's type, and is NULL if that cannot represent it. Indexes, buckets and runtime
 * filters then apply to the uncast column.
 *
 * <pre>
 * Join[CAST(id AS DECFLOAT) = CAST(code AS DECFLOAT)]   =>   Join[id = TRY_CAST(CAST(code AS DECFLOAT) AS BIGINT)]
 * Join[CAST(device AS VARCHAR) = normalize_uuid(text)]  =>   Join[device = TRY_CAST(text AS UUID)]
 * </pre>
 *
 * The rewrite turns FALSE into NULL, which only a mark join can observe, so mark joins are skipped.
 */
public final class UnwrapCastInJoinKey {
    private UnwrapCastInJoinKey() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> {
            if (node instanceof LogicalJoin join && join.mark() == null) {
                Expression condition = Expressions.and(
                        Lists.map(Expressions.conjuncts(join.condition()), UnwrapCastInJoinKey::unwrap));
                return new LogicalJoin(join.kind(), join.left(), join.right(), condition, null, join.fixedOrder());
            }
            return node;
        });
    }

    private static Expression unwrap(Expression conjunct) {
        if (!(conjunct instanceof Comparison equality) || equality.operator() != Comparison.Operator.EQUAL) {
            return conjunct;
        }
        return unwrapLeft(equality)
                .or(() -> unwrapLeft(equality.mirrored()).map(Comparison::mirrored))
                .orElse(equality);
    }

    private static Optional<Comparison> unwrapLeft(Comparison equality) {
        if (!(equality.left() instanceof Cast widened) || equality.right() instanceof Literal) {
            return Optional.empty();
        }
        Type type = widened.input().type();
        Expression other;
        if (widened.type().equals(Type.DECFLOAT)
                && ExactRange.isExact(type)
                && !Expressions.isProvisional(widened.input())) {
            other = equality.right();
        } else if (type.equals(Type.UUID)
                && equality.right() instanceof Call call
                && call.function().name().equals(Uuids.NORMALIZE)) {
            other = call.arguments().get(0);
        } else {
            return Optional.empty();
        }
        return Optional.of(new Comparison(Comparison.Operator.EQUAL, widened.input(), new Cast(other, type, true)));
    }
}
