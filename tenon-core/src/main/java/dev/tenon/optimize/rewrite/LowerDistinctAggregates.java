package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.FrameClause;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Replaces DISTINCT aggregates by two levels of aggregation, of which the first removes duplicates.
 *
 * <pre>
 * Aggregate[k; count(DISTINCT x), sum(y)]       Aggregate[k; count(x'), any_value(s) FILTER (plain)]
 *   input                                  =>     Aggregate[k, x', plain; s = sum(y) FILTER (plain)]
 *                                                   Expand[(x' = x, plain = false), (x' = NULL, plain = true)]
 *                                                     input
 * </pre>
 *
 * Each row is copied once per distinct argument, and once more for the plain aggregates; one copy needs no Expand.
 * Aggregates skip NULLs, so the other copies do not disturb them. In a window, a DISTINCT aggregate instead sees only the
 * first row with each value.
 */
public final class LowerDistinctAggregates {
    private final ColumnFactory columns;

    public LowerDistinctAggregates(ColumnFactory columns) {
        this.columns = columns;
    }

    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> {
            if (node instanceof LogicalAggregate aggregate) {
                List<AggregateCall> calls =
                        Lists.map(aggregate.aggregates(), LowerDistinctAggregates::withoutRedundantDistinct);
                LogicalAggregate simplified = new LogicalAggregate(aggregate.input(), aggregate.keys(), calls);
                return calls.stream().anyMatch(AggregateCall::distinct) ? lower(simplified) : simplified;
            }
            return node instanceof LogicalWindow window ? lower(window) : node;
        });
    }

    private LogicalPlan lower(LogicalAggregate aggregate) {
        Map<Expression, Column> arguments = new LinkedHashMap<>();
        Column plain = columns.create("plain", Type.BOOLEAN);
        List<AggregateCall> first = new ArrayList<>();
        List<AggregateCall> second = new ArrayList<>();
        List<Assignment> counts = new ArrayList<>();
        for (AggregateCall call : aggregate.aggregates()) {
            if (call.distinct()) {
                Column argument = arguments.computeIfAbsent(filteredArgument(call), this::columnFor);
                second.add(call.over(argument, Literal.TRUE));
                continue;
            }
            Column partial = columns.copy(call.column());
            Column result = call.isCount() ? columns.copy(call.column()) : call.column();
            first.add(new AggregateCall(
                    partial, call.function(), call.arguments(), false, Expressions.and(List.of(plain, call.filter()))));
            second.add(new AggregateCall(result, AggregateFunction.ANY_VALUE, List.of(partial), false, plain));
            if (call.isCount()) {
                counts.add(new Assignment(call.column(), Nodes.zeroIfNull(result)));
            }
        }
        List<Assignment> copies = Nodes.assign(List.copyOf(arguments.values()), List.copyOf(arguments.keySet()));
        if (!first.isEmpty()) {
            copies = Lists.concat(copies, List.of(new Assignment(plain, Literal.TRUE)));
        }
        Set<Column> read = columnsOf(new LogicalAggregate(aggregate.input(), aggregate.keys(), first).expressions());
        LogicalPlan expanded =
                expand(aggregate.input(), Lists.filter(aggregate.input().columns(), read::contains), copies);
        List<Column> keys = Lists.concat(aggregate.keys(), Lists.map(copies, Assignment::column));
        LogicalPlan deduplicated = new LogicalAggregate(expanded, keys, List.copyOf(first));
        return Nodes.extend(new LogicalAggregate(deduplicated, aggregate.keys(), List.copyOf(second)), counts);
    }

    /** One copy of each row per assignment, in which the other assignments' columns are NULL. */
    private static LogicalPlan expand(LogicalPlan input, List<Column> kept, List<Assignment> copies) {
        if (copies.size() == 1) {
            return new LogicalProject(input, Lists.concat(Lists.map(kept, Assignment::keep), copies));
        }
        List<List<Expression>> projections = Lists.map(
                copies,
                copy -> Lists.<Expression>concat(
                        kept,
                        Lists.map(
                                copies,
                                other -> other.equals(copy)
                                        ? other.value()
                                        : Literal.nullOf(other.column().type()))));
        return new LogicalExpand(input, Lists.concat(kept, Lists.map(copies, Assignment::column)), projections);
    }

    private LogicalPlan lower(LogicalWindow window) {
        LogicalPlan input = window.input();
        List<WindowCall> others = new ArrayList<>();
        for (WindowCall call : window.calls()) {
            if (call instanceof WindowCall.Aggregating over && over.aggregate().distinct()) {
                input = overFirstOccurrences(input, window, over);
            } else {
                others.add(call);
            }
        }
        return others.isEmpty()
                ? input
                : new LogicalWindow(input, window.partition(), window.order(), List.copyOf(others));
    }

    private LogicalPlan overFirstOccurrences(LogicalPlan input, LogicalWindow window, WindowCall.Aggregating over) {
        AggregateCall call = over.aggregate();
        Expression value = filteredArgument(call);
        Column argument = columnFor(value);
        Column occurrence = columns.create("occurrence", Type.BIGINT);
        LogicalPlan numbered = LogicalWindow.numbering(
                Nodes.extend(input, List.of(new Assignment(argument, value))),
                Lists.concat(window.partition(), List.of(argument)),
                window.order(),
                occurrence);
        Expression isFirst = new Comparison(Operator.EQUAL, occurrence, new Literal(Type.BIGINT, 1L));
        AggregateCall once = call.over(argument, isFirst);
        // A ROWS frame can end among peers, so a value's first occurrence must sort before its others.
        List<SortKey> order = over.frame().unit() == FrameClause.Unit.ROWS
                ? Lists.concat(window.order(), List.of(new SortKey(occurrence, false, false)))
                : window.order();
        return new LogicalWindow(
                numbered, window.partition(), order, List.of(new WindowCall.Aggregating(once, over.frame())));
    }

    private Column columnFor(Expression argument) {
        return columns.create(argument instanceof Column column ? column.name() : "argument", argument.type());
    }

    private static Expression filteredArgument(AggregateCall call) {
        return call.filteredArguments().get(0);
    }

    private static AggregateCall withoutRedundantDistinct(AggregateCall call) {
        return call.function().ignoresDuplicates()
                ? new AggregateCall(call.column(), call.function(), call.arguments(), false, call.filter())
                : call;
    }
}
