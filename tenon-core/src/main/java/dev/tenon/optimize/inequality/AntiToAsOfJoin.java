package dev.tenon.optimize.inequality;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Or;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.OverflowFree;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSharedScan;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the nearest match by an ASOF join where an anti join asks that no match be nearer.
 *
 * <pre>
 * Join ANTI [z.k = x.k AND z.t &lt;= x.t AND z.t &gt; y.t]         Join[y.k = x.k AND y.t &lt;= x.t AND y.t = z.t]
 *   Join[y.k = x.k AND y.t &lt;= x.t] x, y                =&gt;      AsOfJoin[z.k = x.k, z.t &lt;= x.t] x, z
 *   z                                                          y
 * </pre>
 *
 * Each match {@code y} must be a candidate {@code z} too: both read one table, and {@code z} has no condition that {@code y}
 * lacks. A pair then survives exactly if {@code y.t} is the greatest {@code z.t}, so all tied rows do. For a left join the
 * conditions must be the same, or a row whose matches are all beaten would now be padded and not dropped. If the anti join
 * breaks ties, as by {@code z.t > y.t OR (z.t = y.t AND z.id > y.id)}, it stays, with {@code z.t = y.t} as a further key.
 */
public record AntiToAsOfJoin(ColumnFactory columns) {
    /**
     * Filters and projections of one table or WITH item, in terms of columns that are the same for every reader of it.
     *
     * @param values the definition of each output column
     */
    private record TableRows(Object table, Map<Column, Expression> values, Set<Expression> filters) {
        static Optional<TableRows> of(LogicalPlan plan) {
            if (plan instanceof LogicalScan scan) {
                List<Expression> fields = Lists.map(
                        scan.fields(),
                        field -> new Column(
                                -1 - field,
                                "",
                                scan.source().fields().get(field).type()));
                return Optional.of(new TableRows(scan.source(), Lists.zip(scan.columns(), fields), Set.of()));
            } else if (plan instanceof LogicalSharedScan scan) {
                return Optional.of(new TableRows(
                        scan.id(), Lists.zip(scan.columns(), List.<Expression>copyOf(scan.sources())), Set.of()));
            } else if (!LogicalPlans.isDeterministic(plan)) {
                return Optional.empty();
            } else if (plan instanceof LogicalProject project) {
                return of(project.input())
                        .map(input -> new TableRows(
                                input.table,
                                Lists.zip(project.columns(), input.resolve(project.expressions())),
                                input.filters));
            }
            return plan instanceof LogicalFilter filter
                    ? of(filter.input())
                            .map(input -> new TableRows(
                                    input.table,
                                    input.values,
                                    Set.copyOf(Lists.concat(
                                            input.filters, input.resolve(Expressions.conjuncts(filter.condition()))))))
                    : Optional.empty();
        }

        List<Expression> resolve(List<? extends Expression> expressions) {
            return Lists.map(expressions, expression -> Expressions.substitute(expression, values));
        }

        /** The filters, and the conditions by which the rows are joined. */
        Set<Expression> conditions(InequalityCondition join) {
            Set<Expression> all = new HashSet<>(filters);
            all.addAll(resolve(Lists.map(join.keys(), EquiCondition::condition)));
            all.addAll(resolve(join.bounds()));
            all.addAll(join.onLeft());
            return all;
        }
    }

    /**
     * The conjunct of the anti join that compares {@code z} with {@code y}.
     *
     * @param nearer the strict inequality, with {@code z} on the right
     */
    private record Between(Expression conjunct, Comparison nearer) {
        static Optional<Between> of(Expression conjunct, List<Column> left) {
            List<Expression> arms = Expressions.disjuncts(conjunct);
            return arms.stream()
                    .flatMap(arm -> Conditions.acrossJoin(arm, left::contains).stream()
                            .filter(test -> test.operator() == Operator.LESS || test.operator() == Operator.GREATER)
                            .filter(test -> arms.stream().allMatch(other -> other.equals(arm) || isTie(other, test))))
                    .findFirst()
                    .map(test -> new Between(conjunct, test));
        }

        private static boolean isTie(Expression arm, Comparison nearer) {
            Comparison tie = new Comparison(Operator.EQUAL, nearer.left(), nearer.right());
            return !Collections.disjoint(Expressions.conjuncts(arm), List.of(tie, tie.mirrored()));
        }

        Expression tie() {
            return new Comparison(Operator.EQUAL, nearer.left(), nearer.right());
        }
    }

    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalJoin join && join.kind() == JoinKind.LEFT_ANTI
                        ? rewrite(join).orElse(join)
                        : node);
    }

    private Optional<LogicalPlan> rewrite(LogicalJoin anti) {
        for (Expression conjunct : Expressions.conjuncts(anti.condition())) {
            Between between = Between.of(conjunct, anti.left().columns()).orElse(null);
            if (between == null || !Expressions.isDeterministic(conjunct)) {
                continue;
            }
            boolean breaksTies = conjunct instanceof Or;
            Optional<LogicalPlan> nearest = within(anti.left(), anti, between);
            if (nearest.isPresent() && breaksTies) {
                return Optional.of(withCopyOfRight(
                        new LogicalJoin(
                                anti.kind(),
                                nearest.get(),
                                anti.right(),
                                Expressions.and(List.of(between.tie(), anti.condition()))),
                        anti.right()));
            } else if (nearest.isPresent()) {
                return nearest;
            }
        }
        return Optional.empty();
    }

    /** The ASOF join has taken the right side, so the anti join reads it again under other ids. */
    private LogicalPlan withCopyOfRight(LogicalJoin anti, LogicalPlan right) {
        Map<Column, Column> copies = new HashMap<>();
        LogicalPlans.nodes(right)
                .forEach(node -> node.definedColumns().forEach(column -> copies.put(column, columns.copy(column))));
        return new LogicalJoin(
                anti.kind(),
                anti.left(),
                NodeMapper.renameInTree(right, copies),
                Expressions.substitute(anti.condition(), copies));
    }

    /** Looks for the join of {@code x} and {@code y}, through nodes that a filter on its rows could pass. */
    private Optional<LogicalPlan> within(LogicalPlan plan, LogicalJoin anti, Between between) {
        if (plan instanceof LogicalFilter filter) {
            return within(filter.input(), anti, between).map(filter::withInput);
        }
        if (!(plan instanceof LogicalJoin join)
                || !join.kind().outputsLeft()
                || join.kind().padsLeft()) {
            return Optional.empty();
        }
        boolean inner = join.kind() == JoinKind.INNER;
        Optional<LogicalPlan> found = inner || join.kind() == JoinKind.LEFT
                ? nearestOnly(join, join.left(), join.right(), anti, between)
                : Optional.empty();
        return found.or(() -> inner ? nearestOnly(join, join.right(), join.left(), anti, between) : Optional.empty())
                .or(() -> within(join.left(), anti, between).map(left -> join.withInputs(List.of(left, join.right()))));
    }

    private Optional<LogicalPlan> nearestOnly(
            LogicalJoin join, LogicalPlan outer, LogicalPlan matches, LogicalJoin anti, Between between) {
        TableRows matching = TableRows.of(matches).orElse(null);
        TableRows rivals = TableRows.of(anti.right()).orElse(null);
        InequalityCondition written = InequalityCondition.of(
                        Expressions.conjuncts(join.condition()), outer.columns()::contains)
                .orElse(null);
        Comparison nearer = between.nearer();
        if (matching == null
                || rivals == null
                || written == null
                || !matching.table().equals(rivals.table())
                || !matching.resolve(List.of(nearer.left())).equals(rivals.resolve(List.of(nearer.right())))) {
            return Optional.empty();
        }
        Map<Column, Expression> outerKeys = new HashMap<>();
        for (EquiCondition key : written.keys()) {
            if (key.right() instanceof Column column && !key.matchesNull()) {
                outerKeys.put(column, key.left());
            }
        }
        List<Expression> others = Lists.map(
                Lists.filter(Expressions.conjuncts(anti.condition()), other -> !other.equals(between.conjunct())),
                other -> Expressions.substitute(other, outerKeys));
        return InequalityCondition.of(others, outer.columns()::contains)
                .filter(rival -> Conditions.readsOnly(
                        Expressions.and(others),
                        Lists.concat(outer.columns(), anti.right().columns())))
                .filter(rival -> join.kind() == JoinKind.INNER
                        ? matching.conditions(written).containsAll(rivals.conditions(rival))
                        : matching.conditions(written).equals(rivals.conditions(rival)))
                .flatMap(rival -> rival.nearest(nearer.right(), nearer.operator() == Operator.LESS)
                        .map(nearest -> asOfJoin(join.kind(), outer, anti.right(), rival, nearest.bound())))
                .map(nearest -> new LogicalJoin(
                        join.kind(), nearest, matches, Expressions.and(List.of(between.tie(), join.condition()))));
    }

    private LogicalPlan asOfJoin(
            JoinKind kind, LogicalPlan outer, LogicalPlan rivals, InequalityCondition condition, Comparison bound) {
        ComputedColumns left = new ComputedColumns(columns);
        ComputedColumns right = new ComputedColumns(columns);
        JoinSearch search = condition.search(OverflowFree.bounds(List.of(bound)), left, right);
        return new LogicalAsOfJoin(kind, left.beside(outer), right.beside(rivals), search);
    }
}
