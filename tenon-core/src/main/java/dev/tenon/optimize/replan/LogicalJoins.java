package dev.tenon.optimize.replan;

import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Mark;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.physical.PhysicalJoin;
import java.util.ArrayList;
import java.util.List;

/** Gives the logical join that a physical one computes. */
public final class LogicalJoins {
    private LogicalJoins() {}

    /**
     * Whether the join was placed by cost, and searches by nothing but keys, inequalities and ORs that cannot fail. The search is compared with one
     * of just those, so that no other part of it can be lost.
     */
    public static boolean canExpress(PhysicalJoin join) {
        JoinSearch search = join.search();
        return join.decision().sidesByCost()
                && join.algorithm() != JoinAlgorithm.ASOF
                && disjunctions(search).stream().noneMatch(Expressions::canFail)
                && (search.lookup() != null
                        || search.equals(new JoinSearch(search.keys(), search.inequalities(), search.alternatives())));
    }

    /** What the search tests comes first in the condition, since it guards the residual. */
    static LogicalJoin of(PhysicalJoin join, LogicalPlan probe, LogicalPlan build) {
        List<Expression> conditions = new ArrayList<>();
        List<Expression> test = new ArrayList<>();
        for (JoinKey key : join.keys()) {
            Comparison.Operator operator = key.nulls() == JoinKey.NullRule.MATCHES_NULL
                    ? Comparison.Operator.NOT_DISTINCT
                    : Comparison.Operator.EQUAL;
            (key.nulls() == JoinKey.NullRule.UNKNOWN ? test : conditions)
                    .add(new Comparison(operator, key.probe(), key.build()));
        }
        for (JoinInequality bound : join.search().inequalities()) {
            conditions.add(new Comparison(bound.operator(), bound.probe(), bound.build()));
        }
        conditions.addAll(disjunctions(join.search()));
        conditions.addAll(Expressions.conjuncts(join.residual()));
        Mark mark = join.mark();
        return new LogicalJoin(
                join.kind(),
                probe,
                build,
                Conditions.allOf(conditions),
                mark == null
                        ? null
                        : new Mark(mark.column(), Expressions.and(Lists.concat(test, List.of(mark.test())))),
                false);
    }

    /** The ORs that the search tests. Within equal keys it only narrows the pairs by them, and the residual tests those. */
    private static List<Expression> disjunctions(JoinSearch search) {
        return search.keys().isEmpty()
                ? Lists.map(search.alternatives(), arms -> Expressions.or(Lists.map(arms, JoinArm::condition)))
                : List.of();
    }
}
