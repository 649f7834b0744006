package dev.tenon.optimize.limit;

import dev.tenon.function.RankingFunction;
import dev.tenon.optimize.rewrite.RankFilterToTopN;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Lists;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalRecursiveUnion;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalWindow;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Copies a limit or top-N below the joins that keep every row of one side: outer, mark, single and ASOF joins, and so
 * the subqueries of a select list. It also copies it into those inputs of a UNION ALL that have joins. A filter on
 * a rank without partitions counts as a top-N.
 *
 * <pre>
 * TopN[10 by s.x]                TopN[10 by s.x]
 *   Join LEFT            =&gt;        Join LEFT
 *     Scan s                         TopN[10 by s.x] Scan s
 *     Scan a                         Scan a
 * </pre>
 *
 * Each of the ten best rows of s gives at least one joined row, with its own sort keys, NULLs and duplicates included. So
 * no other row of s is needed; see {@link LimitPath}. The upper top-N stays, since a join may repeat rows and loses their
 * order. The offset moves down only if no join can repeat a row.
 *
 * <p>Nothing is evaluated for a row that it was not evaluated for before. A volatile sort key is never copied: the cut
 * stays above its projection.
 *
 * <p>The rule runs before unnesting, so that a subquery runs only for the rows that are left. It leaves a correlated
 * limit to that rule.
 */
public final class PushLimitThroughJoins {
    /** The cut sorts and copies its rows once more, so it must leave at most one in this many. */
    private static final int MIN_REDUCTION = 2;

    private final OptimizerContext context;

    public PushLimitThroughJoins(OptimizerContext context) {
        this.context = context;
    }

    public LogicalPlan apply(LogicalPlan plan) {
        LogicalPlan node = plan;
        if (plan instanceof LogicalLimit limit && mayCutBelow(limit, context)) {
            node = push(limit);
        } else if (plan instanceof LogicalFilter filter && filter.input() instanceof LogicalWindow window) {
            node = filter.withInput(withTopN(window, RankFilterToTopN.limit(filter, window)));
        }
        return Plans.mapInputs(node, this::apply);
    }

    /** Puts a top-N below a window that only ranks all its rows. The ranks of the first rows do not depend on the others. */
    private LogicalPlan withTopN(LogicalWindow window, long count) {
        boolean withTies = window.calls().stream()
                .anyMatch(call ->
                        call instanceof WindowCall.Ranking ranking && ranking.function() != RankingFunction.ROW_NUMBER);
        LogicalLimit top = new LogicalLimit(new LogicalSort(window.input(), window.order()), 0, count, withTies);
        return window.partition().isEmpty() && mayCutBelow(top, context) ? window.withInput(top) : window;
    }

    /**
     * A cut would make a hint on the joins meaningless. And an endless recursion must keep all its partners, or the limit
     * might never be reached.
     */
    static boolean mayCutBelow(LogicalLimit limit, OptimizerContext context) {
        return limit.count() > 0
                && LimitPath.wantedRows(limit) < LogicalLimit.ALL
                && LimitPath.hasJoin(limit)
                && Collections.disjoint(context.hints().hintedAliases(), LogicalPlans.aliases(limit))
                && LogicalPlans.nodes(limit).stream().noneMatch(LogicalRecursiveUnion.class::isInstance)
                && LogicalPlans.freeColumns(limit).isEmpty();
    }

    private LogicalLimit push(LogicalLimit limit) {
        List<LimitPath> paths =
                Lists.filter(LimitPath.from(limit), path -> path.multiplicity() != LimitPath.Multiplicity.ANY);
        List<LimitPath> belowJoins = Lists.filter(paths, path -> path.isBelowJoin() && isWorthCutting(path, limit));
        if (!belowJoins.isEmpty()) {
            return cut(limit, belowJoins.get(belowJoins.size() - 1));
        }
        LimitPath last = paths.get(paths.size() - 1);
        if (!(last.rows() instanceof LogicalSetOperation union)) {
            return limit;
        }
        return last.replacing(union.withInputs(IntStream.range(0, union.inputs().size())
                .mapToObj(branch -> cutBranch(last.intoBranch(branch), limit))
                .toList()));
    }

    private LogicalLimit cut(LogicalLimit limit, LimitPath path) {
        if (path.multiplicity() == LimitPath.Multiplicity.EXACTLY_ONE && !path.withTies()) {
            LogicalLimit upper = path.replacing(path.cut(limit.offset(), limit.count(), context.columns()));
            return new LogicalLimit(upper.input(), 0, limit.count());
        }
        return path.replacing(path.cut(0, LimitPath.wantedRows(limit), context.columns()));
    }

    private LogicalPlan cutBranch(LimitPath branch, LogicalLimit limit) {
        return LimitPath.hasJoin(branch.rows()) && isWorthCutting(branch, limit)
                ? Nodes.select(
                        branch.cut(0, LimitPath.wantedRows(limit), context.columns()),
                        branch.rows().columns())
                : branch.rows();
    }

    private static boolean isWorthCutting(LimitPath path, LogicalLimit limit) {
        return LimitPath.wantedRows(limit) <= LimitPath.largestInput(path.rows()) / MIN_REDUCTION;
    }
}
