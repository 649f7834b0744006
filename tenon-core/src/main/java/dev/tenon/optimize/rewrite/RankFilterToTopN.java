package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.RankingFunction;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalWindow;
import java.util.List;

/**
 * Turns a filter on a window's rank into a top-N per partition, so that the window can drop the other rows unsorted.
 *
 * <pre>
 * Filter[n &lt;= 3]                                   Filter[n &lt;= 3]
 *   Window[n = row_number() PARTITION BY k]   =&gt;     Window[n = row_number() PARTITION BY k; top 3]
 * </pre>
 *
 * Every call of the window must be {@code row_number} or {@code rank}: any other could see the rows that are dropped. For
 * the first rank alone, {@code dense_rank} is the same as {@code rank}.
 */
public final class RankFilterToTopN {
    /** The window keeps a sorted array of this many entries for each partition. */
    private static final long MAX_ROWS = 128;

    private RankFilterToTopN() {}

    /** How many rows of each partition the filter can keep, ties aside; {@link LogicalLimit#ALL} if the rule does not apply. */
    public static long limit(LogicalFilter filter, LogicalWindow window) {
        List<Column> ranks = window.definedColumns();
        long limit = LogicalLimit.ALL;
        for (Expression conjunct : Expressions.conjuncts(filter.condition())) {
            if (conjunct instanceof Comparison bound
                    && ranks.contains(bound.left())
                    && bound.right() instanceof Literal literal
                    && literal.value() instanceof Long count
                    && (bound.operator().isUpperBound() || bound.operator() == Comparison.Operator.EQUAL)) {
                limit = Math.min(
                        limit,
                        Math.max(1, bound.operator() == Comparison.Operator.LESS ? Math.max(1, count) - 1 : count));
            }
        }
        boolean onlyFirst = limit == 1;
        boolean onlyRanks = window.calls().stream()
                .allMatch(call -> call instanceof WindowCall.Ranking ranking
                        && (ranking.function() == RankingFunction.ROW_NUMBER
                                || ranking.function() == RankingFunction.RANK
                                || (ranking.function() == RankingFunction.DENSE_RANK && onlyFirst)));
        return onlyRanks && !window.order().isEmpty() && limit <= MAX_ROWS ? limit : LogicalLimit.ALL;
    }
}
