package dev.tenon.optimize.unnest;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.EquivalenceClasses;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.vector.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Moves a subquery for the nearest row ahead of the join whose key it supplies. As written, it would run for each pair of
 * rows with equal keys.
 *
 * <pre>
 * Filter[y.t = m]                                       Filter[y.t = m]
 *   DependentJoin SINGLE                                  Join[y.k = x.k]
 *     Join[y.k = x.k] x, y                       =&gt;         DependentJoin SINGLE
 *     m = max(z.t) WHERE z.k = y.k AND z.t &lt;= x.t             x
 *                                                             m = max(z.t) WHERE z.k = x.k AND z.t &lt;= x.t
 *                                                           y
 * </pre>
 *
 * The join may be a dependent one too, as when {@code y} is itself read by a subquery. A column is replaced only by one that
 * equals it in every row that passes the join. The subquery then runs for rows that have no partner too, so it must not be
 * volatile or need a guard. It returns at most one row, so the single join cannot fail.
 */
final class SubqueryBeforeJoin {
    private final LogicalFilter filter;
    private final LogicalDependentJoin single;

    /** A column of the subquery, which the filter requires to equal {@link #key}. */
    private final Column value;

    private final Expression key;

    private final EquivalenceClasses equal = new EquivalenceClasses();

    private SubqueryBeforeJoin(LogicalFilter filter, LogicalDependentJoin single, Column value, Expression key) {
        this.filter = filter;
        this.single = single;
        this.value = value;
        this.key = key;
        noteEqualities(filter.condition());
    }

    /** Moves the subquery that a filter reads into the joins below it. */
    static Optional<LogicalPlan> intoJoins(LogicalFilter filter, ColumnFactory columns) {
        return of(filter, columns)
                .filter(move -> move.readsKey(move.single.left()))
                .flatMap(move -> move.attachWithin(move.single.left()))
                .map(filter::withInput);
    }

    /**
     * Moves a subquery within the right side of a dependent join to its left side. The key then stands for its value, so equal
     * values must be identical.
     */
    static Optional<LogicalPlan> toOuterSide(LogicalJoin join, ColumnFactory columns) {
        LogicalPlan node = join.right();
        while (node instanceof LogicalPlan.Unary unary && !(unary.input() instanceof LogicalDependentJoin)) {
            node = unary.input();
        }
        SubqueryBeforeJoin move =
                node instanceof LogicalFilter filter ? of(filter, columns).orElse(null) : null;
        if (move == null || !Keys.equalValuesAreIdentical(move.value.type())) {
            return Optional.empty();
        }
        if (move.filter.equals(join.right())) {
            move.noteEqualities(join.condition());
        }
        if (move.single.left() instanceof LogicalFilter below) {
            move.noteEqualities(below.condition());
        }
        List<Column> values = move.single.right().columns();
        Map<Column, Column> renamed = Lists.zip(values, Lists.map(values, columns::copy));
        // In the rows that pass the filter, the key stands for the subquery's value.
        LogicalPlan rest = Nodes.extend(
                new LogicalFilter(move.single.left(), Expressions.substitute(move.filter.condition(), renamed)),
                List.of(new Assignment(move.value, move.key)));
        LogicalPlan right = Plans.rewrite(join.right(), each -> each.equals(move.filter) ? rest : each);
        return move.attachTo(join.left(), NodeMapper.renameInTree(move.single.right(), renamed))
                .filter(left -> Collections.disjoint(values, LogicalPlans.freeColumns(right)))
                .map(left -> Nodes.dependent(join.withInputs(List.of(left, right))));
    }

    private static Optional<SubqueryBeforeJoin> of(LogicalFilter filter, ColumnFactory columns) {
        if (!(filter.input() instanceof LogicalDependentJoin single)
                || single.kind() != JoinKind.SINGLE
                || single.correlated().isEmpty()) {
            return Optional.empty();
        }
        return EquiCondition.among(
                        Expressions.conjuncts(filter.condition()),
                        single.right().columns()::contains)
                .stream()
                .filter(equality -> !equality.matchesNull() && equality.left() instanceof Column)
                .findFirst()
                .filter(equality -> !Conditions.needsGuard(filter.condition())
                        && LogicalPlans.nodes(single.right()).stream().noneMatch(CorrelationPullUp::canFail)
                        && !LogicalPlans.isVolatile(single.right())
                        && SubqueryToAsOfJoin.handles(single.right(), columns))
                .map(equality -> new SubqueryBeforeJoin(filter, single, (Column) equality.left(), equality.right()));
    }

    /** Attaches the subquery to the largest part of the plan that does not have the key, and is not padded with NULLs. */
    private Optional<LogicalPlan> attachWithin(LogicalPlan plan) {
        if (!readsKey(plan)) {
            return attachTo(plan, single.right());
        }
        int sides = 0;
        if (plan instanceof LogicalFilter below) {
            noteEqualities(below.condition());
            sides = 1;
        } else if (plan instanceof LogicalJoin join && join.kind() == JoinKind.INNER) {
            noteEqualities(join.condition());
            sides = 2;
        } else if (plan instanceof LogicalDependentJoin
                || (plan instanceof LogicalJoin join
                        && join.kind().outputsLeft()
                        && !join.kind().padsLeft())) {
            sides = 1;
        }
        for (int side = 0; side < sides; side++) {
            Optional<LogicalPlan> attached = attachWithin(plan.inputs().get(side));
            if (attached.isPresent()) {
                List<LogicalPlan> inputs = new ArrayList<>(plan.inputs());
                inputs.set(side, attached.get());
                return Optional.of(plan.withInputs(inputs));
            }
        }
        return Optional.empty();
    }

    private Optional<LogicalPlan> attachTo(LogicalPlan rows, LogicalPlan subquery) {
        Map<Column, Column> replaced = new HashMap<>();
        for (Column column : single.correlated()) {
            List<Column> available = Lists.filter(equal.classOf(column), rows.columns()::contains);
            if (available.isEmpty()) {
                return Optional.empty();
            }
            replaced.put(column, available.get(0));
        }
        return Optional.of(new LogicalDependentJoin(
                JoinKind.SINGLE, rows, NodeMapper.renameInTree(subquery, replaced), single.condition(), null));
    }

    private boolean readsKey(LogicalPlan plan) {
        return Conditions.readsAny(key, plan.columns());
    }

    private void noteEqualities(Expression condition) {
        for (Expression conjunct : Expressions.conjuncts(condition)) {
            if (conjunct instanceof Comparison comparison
                    && comparison.operator() == Comparison.Operator.EQUAL
                    && comparison.left() instanceof Column one
                    && comparison.right() instanceof Column other
                    && Keys.equalValuesAreIdentical(one.type())) {
                equal.add(one, other);
            }
        }
    }
}
