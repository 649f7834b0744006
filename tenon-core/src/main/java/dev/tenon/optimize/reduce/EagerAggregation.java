package dev.tenon.optimize.reduce;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.join.JoinPlanner;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.reduce.Factoring.Factored;
import dev.tenon.optimize.reduce.Measure.Step;
import dev.tenon.optimize.reduce.ReducedRows.Grouping;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates subtrees of a join tree before the joins above them (Yan and Larson, "Eager Aggregation and Lazy Aggregation";
 * Yannakakis, "Algorithms for Acyclic Database Schemes"). A group stands for its rows, so its count multiplies what the
 * other inputs add to a sum.
 *
 * <pre>
 * Aggregate[a.region; sum(s.amount), count(*)]       Aggregate[a.region; sum(total * m), sum(n * m)]
 *   Join[t.account = a.id]                             Join[t.account = a.id]
 *     Join[s.account = a.id]                   =&gt;        Join[s.account = a.id]
 *       Scan a                                             Scan a
 *       Scan s                                             Aggregate[s.account; total = sum(s.amount), n = count(*)] Scan s
 *     Scan t                                             Aggregate[t.account; m = count(*)] Scan t
 * </pre>
 *
 * Duplicates do not count under DISTINCT, {@code min} and {@code max}, or in the subquery of a semi, anti or mark join. There
 * an input that nothing reads becomes a semi join, or is removed if an outer join pads it.
 *
 * <p>{@link Factoring} says why the aggregates can be split, {@link LegalReductions} where, and {@link ReductionSearch} chooses
 * the places. This class builds the logical plan. Every partial aggregation has a key, so that no input gives no row. Partial
 * sums never fail or wrap: {@link PartialSumArithmetic} defers an overflow until it reaches the result.
 */
final class EagerAggregation {
    private static final Literal CONSTANT_KEY = new Literal(Type.INTEGER, 0L);

    private final JoinPlanner.Ordered joins;
    private final List<Reduction> chosen;
    private final @Nullable Aggregation above;
    private final ColumnFactory columns;

    /** {@code above} is null if the joins' reader takes all their rows. */
    EagerAggregation(
            JoinPlanner.Ordered joins, List<Reduction> chosen, @Nullable Aggregation above, ColumnFactory columns) {
        this.joins = joins;
        this.chosen = chosen;
        this.above = above;
        this.columns = columns;
    }

    /** The plan of the joins, with the final aggregation if there is one. */
    LogicalPlan plan(JoinTree tree) {
        if (above == null) {
            return rows(tree, List.of(), false).plan();
        }
        ReducedRows rows = rows(tree, above.measures(), false);
        InlinedAggregate written = above.written().rewritten(rows::rewrite).over(rows.plan());
        if (rows.groupings().isEmpty() || above.calls().isEmpty()) {
            return written.plan();
        }
        Map<Step, Column> steps = new LinkedHashMap<>();
        List<Assignment> results = new ArrayList<>();
        for (Factored factored : above.calls()) {
            Column result = factored.call().column();
            Expression value = factored.result(measure -> steps.computeIfAbsent(
                    finalStep(rows, measure, factored.call()), step -> columns.create(measure.name(), step.type())));
            results.add(new Assignment(result, value));
        }
        LogicalPlan groups = new InlinedAggregate(rows.plan(), written.keys(), calls(steps), written.filters()).plan();
        return new LogicalProject(
                groups, Lists.concat(Lists.map(written.keys(), key -> Assignment.keep(key.column())), results));
    }

    private static Step finalStep(ReducedRows rows, Measure measure, AggregateCall call) {
        Step step = rows.step(measure, Measure.FINAL, true).orElseThrow();
        return call.function().isStatistical()
                ? new Step(call.function(), step.arguments().subList(0, 1), step.filter())
                : step;
    }

    /** {@code padded} says whether an outer join pads these rows before they are next aggregated. */
    private ReducedRows rows(JoinTree tree, List<Measure> measures, boolean padded) {
        if (!(tree instanceof JoinTree.Node node)) {
            return new ReducedRows(JoinTrees.of(tree, joins, Map.of()), Map.of(), List.of());
        }
        ReducedRows joined = Reduction.ofJoin(node, chosen)
                .map(reduction -> reducedJoin(node, reduction, measures, padded))
                .orElseGet(() -> join(node, measures, padded));
        return joined.withPlan(Nodes.filter(joined.plan(), Lists.map(node.filters(), joined::rewrite)));
    }

    private ReducedRows join(JoinTree.Node node, List<Measure> measures, boolean padded) {
        JoinKind kind = node.kind();
        ReducedRows probe = input(node.probe(), kind.outputsLeft() ? measures : List.of(), padded || kind.padsLeft());
        ReducedRows build = input(node.build(), kind.outputsRight() ? measures : List.of(), padded || kind.padsRight());
        ReducedRows both = probe.beside(build);
        LogicalPlan join = JoinTrees.of(node, probe.plan(), build.plan(), both::rewrite);
        return (kind.outputsLeft() && kind.outputsRight() ? both : kind.outputsLeft() ? probe : build).withPlan(join);
    }

    private ReducedRows reducedJoin(JoinTree.Node node, Reduction reduction, List<Measure> measures, boolean padded) {
        ReducedRows kept = input(reduction.otherInput(node), measures, padded);
        return switch (reduction.kind()) {
            case REMOVE -> kept;
            case SEMI_JOIN -> semiJoin(node, kept, reduction.input(node));
            case SUBTRACT -> {
                Subtraction subtraction = new Subtraction(node, reduction, joins.graph(), measures, columns);
                ReducedRows rows = rows(reduction.input(node), subtraction.measures(), false);
                yield subtraction.join(
                        kept,
                        grouped(rows, reduction.input(node), subtraction.keys(), subtraction.measures(), false),
                        padded);
            }
            case GROUP -> throw new IllegalArgumentException("A grouping does not change its join");
        };
    }

    /** What the joins above read of the dropped input are its keys, which the kept input has too. */
    private ReducedRows semiJoin(JoinTree.Node node, ReducedRows kept, JoinTree dropped) {
        ReducedRows lookup = input(dropped, List.of(), false);
        Expression condition =
                kept.beside(lookup).rewrite(Expressions.and(node.condition().conjuncts()));
        Map<Expression, Expression> replaced = new HashMap<>(kept.replaced());
        LegalReductions.equalColumns(node, dropped.relations() == node.build().relations())
                .forEach((column, equal) -> replaced.put(column, kept.rewrite(equal)));
        return new ReducedRows(
                new LogicalJoin(JoinKind.LEFT_SEMI, kept.plan(), lookup.plan(), condition), replaced, kept.groupings());
    }

    private ReducedRows input(JoinTree tree, List<Measure> measures, boolean padded) {
        return Reduction.grouping(tree, chosen)
                .map(grouping -> grouped(rows(tree, measures, false), tree, grouping.keys(), measures, padded))
                .orElseGet(() -> rows(tree, measures, padded));
    }

    private ReducedRows grouped(
            ReducedRows rows, JoinTree tree, List<Expression> keys, List<Measure> measures, boolean padded) {
        Map<Expression, Column> keyColumns = new LinkedHashMap<>();
        Map<Expression, Expression> replaced = new HashMap<>();
        for (Expression key : keys.isEmpty() ? List.of(CONSTANT_KEY) : keys) {
            Column column = keyColumns.computeIfAbsent(rows.rewrite(key), this::columnFor);
            if (!keys.isEmpty()) {
                replaced.put(key, column);
            }
        }
        // Joins within a relation may be aggregated eagerly in their turn, and so count any number of rows.
        boolean fewRows = tree instanceof JoinTree.Node
                || LogicalPlans.nodes(rows.plan()).stream().noneMatch(LogicalJoin.class::isInstance);
        Map<Step, Column> steps = new LinkedHashMap<>();
        BiFunction<Measure, Step, Column> compute =
                (measure, step) -> steps.computeIfAbsent(step, unused -> columns.create(measure.name(), step.type()));
        Supplier<Expression> count = () -> compute.apply(
                Measure.ROWS,
                Measure.ROWS.step(List.of(), rows::rewrite, fewRows).orElseThrow());
        Map<Measure, Expression> partials = new HashMap<>();
        for (Measure measure : measures) {
            Measure taken = measure.within(tree.relations());
            rows.step(measure, tree.relations(), fewRows)
                    .map(step -> compute.apply(taken, step))
                    .ifPresent(partial -> partials.put(measure, padded ? taken.afterPadding(partial, count) : partial));
        }
        List<Assignment> assignments = Nodes.assign(List.copyOf(keyColumns.values()), List.copyOf(keyColumns.keySet()));
        return new ReducedRows(
                new InlinedAggregate(rows.plan(), assignments, calls(steps), List.of()).plan(),
                replaced,
                List.of(new Grouping(tree.relations(), partials)));
    }

    private Column columnFor(Expression key) {
        return key instanceof Column column ? column : columns.create(ExpressionPrinter.print(key), key.type());
    }

    private static List<AggregateCall> calls(Map<Step, Column> steps) {
        return Lists.map(steps.entrySet(), entry -> entry.getKey().into(entry.getValue()));
    }
}
