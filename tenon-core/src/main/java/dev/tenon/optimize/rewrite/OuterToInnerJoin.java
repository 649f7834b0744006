package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Simplifies an outer join whose NULL-padded rows a later filter or join rejects (Galindo-Legaria and Rosenthal,
 * "Outerjoin Simplification and Reordering for Query Optimization").
 *
 * <pre>
 * Filter[s.d > 0]          Filter[s.d > 0]
 *   r LEFT JOIN s    =>      r JOIN s
 * </pre>
 *
 * {@code s.d IS NULL} and {@code coalesce(s.d, 1) > 0} accept a padded row, and change nothing.
 */
public final class OuterToInnerJoin {
    private OuterToInnerJoin() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return simplify(plan, List.of());
    }

    /** {@code demands} are conditions from above: a row that fails one cannot affect the query's result. */
    private static LogicalPlan simplify(LogicalPlan plan, List<Expression> demands) {
        if (plan instanceof LogicalJoin join) {
            return simplifyJoin(join, demands);
        }
        List<Expression> passed = demandsOnInput(plan, demands);
        return Plans.mapInputs(plan, input -> simplify(input, passed));
    }

    private static List<Expression> demandsOnInput(LogicalPlan plan, List<Expression> demands) {
        if (plan instanceof LogicalFilter filter) {
            return Lists.concat(demands, conjuncts(filter.condition()));
        } else if (plan instanceof LogicalProject project) {
            Map<Column, Expression> definitions = Nodes.definitions(project.assignments());
            return demands.stream()
                    .flatMap(demand -> Conditions.belowProjection(demand, definitions).stream())
                    .toList();
        } else if (plan instanceof LogicalAggregate aggregate) {
            return Lists.filter(demands, demand -> Conditions.readsOnly(demand, aggregate.keys()));
        }
        return plan instanceof LogicalSort ? demands : List.of();
    }

    private static LogicalPlan simplifyJoin(LogicalJoin join, List<Expression> demands) {
        JoinKind kind = join.kind();
        if (kind == JoinKind.LEFT || kind == JoinKind.RIGHT || kind == JoinKind.FULL) {
            boolean padsRight = kind.padsRight() && !rejects(demands, join.right());
            boolean padsLeft = kind.padsLeft() && !rejects(demands, join.left());
            JoinKind keepingLeft = padsLeft ? JoinKind.FULL : JoinKind.LEFT;
            JoinKind droppingLeft = padsLeft ? JoinKind.RIGHT : JoinKind.INNER;
            kind = padsRight ? keepingLeft : droppingLeft;
        }
        List<Expression> own = conjuncts(join.condition());
        LogicalPlan left = simplify(
                join.left(),
                Lists.concat(kind.padsLeft() ? List.of() : demands, kind.keepsUnmatchedLeft() ? List.of() : own));
        LogicalPlan right = simplify(
                join.right(),
                Lists.concat(kind.padsRight() ? List.of() : demands, kind.keepsUnmatchedRight() ? List.of() : own));
        return new LogicalJoin(kind, left, right, join.condition(), join.mark(), join.fixedOrder());
    }

    private static boolean rejects(List<Expression> demands, LogicalPlan padded) {
        Set<Column> nulls = Set.copyOf(padded.columns());
        return demands.stream().anyMatch(demand -> Conditions.rejectsNulls(demand, nulls));
    }
}
