package dev.tenon.optimize.filter;

import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.Optional;

/**
 * Makes the bound of a top-N a runtime filter of the scans that stream into it.
 *
 * <pre>
 * TopN[s.id DESC, 10]   makes #1 of its 10th row so far
 *   Join LEFT
 *     Scan s            uses #1 on s.id
 *     Scan a
 * </pre>
 *
 * The sort holds offset + count rows that sort no later than the bound, so a row that sorts after it is not needed. A scan may
 * test just the first few keys, and then keeps the rows that tie. NULLs and NaN sort as the sort has them. The bound only
 * tightens, so a row that fails it once fails it for good. It passes joins as a guarding filter does, which never makes an outer
 * join pad a row: such a row could tie with the bound, and take the place of a real one.
 */
final class TopNBoundPushdown {
    private TopNBoundPushdown() {}

    /** The bound on the columns of the sort's input, if it reaches a table of at least {@code minRows}. */
    static Optional<Route> routeOf(PhysicalSort sort, double minRows, OptimizerContext context) {
        if (!sort.keepsFewRows() || !context.enabled(Rule.TOP_N_BOUND_PUSHDOWN)) {
            return Optional.empty();
        }
        RuntimeFilter bound = new RuntimeFilter(0, RuntimeFilter.Kind.TOP_N, Lists.map(sort.keys(), SortKey::column));
        Route route = new Route(bound, true, false, minRows);
        if (route.leaves(sort.input()).isEmpty()) {
            return Optional.empty();
        }
        context.fired(Rule.TOP_N_BOUND_PUSHDOWN);
        return Optional.of(route.withId(context.columns().nextId()));
    }

    /**
     * Whether the node returns rows while it reads this input; otherwise the input ends before there is a bound. A scalar
     * subquery's join is not passed, or timing would decide whether it meets a second match.
     */
    static boolean streams(PhysicalPlan node, int input) {
        if (node instanceof PhysicalJoin join) {
            return input == 0 && join.algorithm().streams() && join.kind() != JoinKind.SINGLE;
        }
        return node instanceof PhysicalProject
                || node instanceof PhysicalFilter
                || node instanceof PhysicalUnionAll
                || node instanceof PhysicalWith;
    }
}
