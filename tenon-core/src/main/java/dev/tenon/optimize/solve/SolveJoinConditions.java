package dev.tenon.optimize.solve;

import dev.tenon.expression.And;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.InList;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Or;
import dev.tenon.optimize.solve.ComparisonSolver.Solution;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Solves a comparison whose arithmetic mixes the sides of a join, so that a hash or range join can search it.
 *
 * <pre>
 * Join[a - b = 7]                  =&gt;   Join[a = b + 7]
 * Join[abs(a - b) &lt;= 5]            =&gt;   Join[a &lt;= b + 5 AND a &gt;= b - 5]
 * Join[pow(a - b, 2) &lt;= 25]        =&gt;   Join[pow(a - b, 2) &lt;= 25 AND a &lt;= b + 5.001 AND a &gt;= b - 5.001]
 * </pre>
 *
 * Sums of integers, decimals, dates and timestamps are solved exactly, and replaced. Anything else keeps the comparison,
 * beside bounds that it implies: those are rounded outwards, and admit every row where NaN or an overflow leaves a doubt.
 *
 * <p>The new arithmetic cannot fail, since it is done in wider decimals or in floating point. So a bound may move below other
 * joins and conditions, unless one of the query's own terms in it can fail. A NULL term makes the comparison NULL, and the
 * bounds not TRUE; {@code greatest} and {@code least} skip NULLs, so there a NULL is an alternative to the bounds.
 * Only the ANDs and ORs at the top of a condition are entered, where NULL and FALSE are alike. Volatile
 * comparisons are skipped.
 */
public final class SolveJoinConditions {
    /** Each constant of an IN list becomes the arm of an OR, with a hash table of its own. */
    private static final int MAX_IN_LIST = 8;

    /** A condition is solved once for each of its relations. */
    private static final int MAX_RELATIONS = 4;

    private final ZoneId zone;

    public SolveJoinConditions(ZoneId zone) {
        this.zone = zone;
    }

    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> {
            if (node instanceof LogicalFilter filter && hasArithmetic(filter.condition())) {
                return new LogicalFilter(filter.input(), rewrite(filter.condition(), node));
            } else if (node instanceof LogicalJoin join && hasArithmetic(join.condition())) {
                return new LogicalJoin(
                        join.kind(),
                        join.left(),
                        join.right(),
                        rewrite(join.condition(), node),
                        join.mark(),
                        join.fixedOrder());
            }
            return node;
        });
    }

    /** Whether some comparison has an operand that reads several columns. */
    private static boolean hasArithmetic(Expression condition) {
        if (condition instanceof And || condition instanceof Or) {
            return condition.children().stream().anyMatch(SolveJoinConditions::hasArithmetic);
        }
        return (condition instanceof Comparison || condition instanceof InList)
                && condition.children().stream()
                        .anyMatch(operand -> !operand.children().isEmpty()
                                && Expressions.columnsOf(operand).size() > 1);
    }

    private Expression rewrite(Expression condition, LogicalPlan node) {
        if (condition instanceof And || condition instanceof Or) {
            List<Expression> operands = Lists.map(condition.children(), operand -> rewrite(operand, node));
            return condition instanceof And ? Expressions.and(operands) : Expressions.or(operands);
        } else if (!hasArithmetic(condition) || !Expressions.isDeterministic(condition)) {
            return condition;
        } else if (condition instanceof InList in && in.constants().size() <= MAX_IN_LIST) {
            Expression arms = Expressions.or(Lists.map(
                    Lists.filter(in.constants(), constant -> constant.value() != null),
                    constant -> new Comparison(Comparison.Operator.EQUAL, in.input(), constant)));
            Expression solved = rewrite(arms, node);
            return solved.equals(arms) ? condition : solved;
        }
        if (!(condition instanceof Comparison comparison)) {
            return condition;
        }
        List<Expression> nullTests = new ArrayList<>();
        Comparison solvable = (Comparison) Expressions.rewrite(comparison, part -> {
            if (!Distances.isSpread(part)) {
                return part;
            }
            nullTests.addAll(Lists.map(part.children().get(0).children(), IsNull::new));
            return Distances.ofSpread(part);
        });
        Solution solution = solve(solvable, node);
        Expression solved = Expressions.and(solution.conditions());
        if (solution.conditions().isEmpty() || (solution.isEquivalent() && nullTests.isEmpty())) {
            return solution.isEquivalent() ? solved : comparison;
        }
        // The comparison comes first: in a residual, its bounds are then tested only on the pairs that pass it.
        return Expressions.and(List.of(comparison, Expressions.or(Lists.concat(nullTests, List.of(solved)))));
    }

    /**
     * The order of inner joins is still open, so a comparison of more than two relations is solved for each of them, and also
     * kept as written. That is done only where some join lacks a key.
     */
    private Solution solve(Comparison comparison, LogicalPlan node) {
        List<Set<Column>> relations = node instanceof LogicalJoin join && join.kind() != JoinKind.INNER
                ? Lists.map(join.inputs(), input -> Set.copyOf(input.columns()))
                : columnsByRelation(comparison, node);
        Solution solution = Solution.NONE;
        if (relations.size() == 2) {
            solution = new ComparisonSolver(new Sides(relations.get(0)), zone).solve(comparison);
        } else if (relations.size() > 2 && relations.size() <= MAX_RELATIONS && hasJoinWithoutKey(node)) {
            for (Set<Column> relation : relations) {
                solution = solution.and(new ComparisonSolver(new Sides(relation), zone).solve(comparison));
            }
        }
        return solution;
    }

    private static boolean hasJoinWithoutKey(LogicalPlan plan) {
        return LogicalPlans.nodes(plan).stream()
                .anyMatch(node -> node instanceof LogicalJoin join
                        && EquiCondition.among(
                                        Expressions.conjuncts(join.condition()),
                                        join.left().columns()::contains)
                                .isEmpty());
    }

    private static List<Set<Column>> columnsByRelation(Expression condition, LogicalPlan node) {
        Map<List<Column>, Set<Column>> relations = new LinkedHashMap<>();
        for (Column column : Expressions.columnsOf(condition)) {
            relations
                    .computeIfAbsent(relationOf(column, node).columns(), unused -> new HashSet<>())
                    .add(column);
        }
        return new ArrayList<>(relations.values());
    }

    /** The input of a tree of joins that the column comes from. */
    private static LogicalPlan relationOf(Column column, LogicalPlan plan) {
        if (plan instanceof LogicalProject project
                && Nodes.definitions(project.assignments()).get(column) instanceof Column source
                && LogicalPlans.nodes(project).stream().anyMatch(LogicalJoin.class::isInstance)) {
            return relationOf(source, project.input());
        } else if (plan instanceof LogicalJoin || plan instanceof LogicalFilter) {
            for (LogicalPlan input : plan.inputs()) {
                if (input.columns().contains(column)) {
                    return relationOf(column, input);
                }
            }
        }
        return plan;
    }
}
