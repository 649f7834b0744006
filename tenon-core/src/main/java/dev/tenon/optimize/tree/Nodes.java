package dev.tenon.optimize.tree;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Factories for logical nodes. A node that would do nothing is omitted. */
public final class Nodes {
    private Nodes() {}

    public static LogicalPlan filter(LogicalPlan input, Collection<Expression> conditions) {
        Expression condition = Conditions.allOf(conditions);
        return condition.equals(Literal.TRUE) ? input : new LogicalFilter(input, condition);
    }

    /** Exactly these columns of the input, in this order. */
    public static LogicalPlan select(LogicalPlan input, List<Column> columns) {
        if (input.columns().equals(columns)) {
            return input;
        }
        if (input instanceof LogicalProject project) {
            Map<Column, Assignment> assignments = Lists.zip(project.columns(), project.assignments());
            return new LogicalProject(
                    project.input(), Lists.map(columns, column -> requireNonNull(assignments.get(column))));
        }
        return new LogicalProject(input, Lists.map(columns, Assignment::keep));
    }

    /** Appends computed columns to those of the input. */
    public static LogicalPlan extend(LogicalPlan input, List<Assignment> added) {
        return added.isEmpty()
                ? input
                : new LogicalProject(input, Lists.concat(Lists.map(input.columns(), Assignment::keep), added));
    }

    /** Moves a projection onto another input, and also passes {@code kept} through. */
    public static LogicalProject keeping(LogicalProject project, LogicalPlan input, Collection<Column> kept) {
        return new LogicalProject(input, Lists.union(project.assignments(), Lists.map(kept, Assignment::keep)));
    }

    /** Assigns values to columns by position. */
    public static List<Assignment> assign(List<Column> columns, List<? extends Expression> values) {
        return IntStream.range(0, columns.size())
                .mapToObj(index -> new Assignment(columns.get(index), values.get(index)))
                .toList();
    }

    public static Map<Column, Expression> definitions(List<Assignment> assignments) {
        return Lists.zip(Lists.map(assignments, Assignment::column), Lists.map(assignments, Assignment::value));
    }

    public static LogicalValues empty(List<Column> columns) {
        return new LogicalValues(columns, List.of());
    }

    public static LogicalSetOperation unionAll(List<LogicalPlan> inputs, List<Column> columns) {
        return new LogicalSetOperation(LogicalSetOperation.Kind.UNION, true, inputs, columns);
    }

    /** The conditions that columns are equal by position, where NULL equals NULL. */
    public static List<Expression> notDistinct(List<Column> left, List<Column> right) {
        return IntStream.range(0, left.size())
                .<Expression>mapToObj(index -> new Comparison(Operator.NOT_DISTINCT, left.get(index), right.get(index)))
                .toList();
    }

    public static LogicalJoin withKind(LogicalJoin join, JoinKind kind) {
        return new LogicalJoin(kind, join.left(), join.right(), join.condition(), join.mark(), join.fixedOrder());
    }

    /** The plain join with the same parts, for code that treats both alike. */
    public static LogicalJoin independent(LogicalDependentJoin join) {
        return new LogicalJoin(join.kind(), join.left(), join.right(), join.condition(), join.mark(), false);
    }

    public static LogicalDependentJoin dependent(LogicalJoin join) {
        return new LogicalDependentJoin(join.kind(), join.left(), join.right(), join.condition(), join.mark());
    }

    /**
     * Fixes the "count bug": where a left join pads a missing group with NULLs, each count must still be 0. {@code
     * padded} builds that join from the aggregates.
     */
    public static LogicalPlan countingMissingGroups(
            List<AggregateCall> calls, ColumnFactory columns, Function<List<AggregateCall>, LogicalPlan> padded) {
        List<Assignment> counts = new ArrayList<>();
        List<AggregateCall> renamed = new ArrayList<>();
        for (AggregateCall call : calls) {
            Column column = call.isCount() ? columns.copy(call.column()) : call.column();
            renamed.add(call.withColumn(column));
            if (call.isCount()) {
                counts.add(new Assignment(call.column(), zeroIfNull(column)));
            }
        }
        return extend(padded.apply(List.copyOf(renamed)), counts);
    }

    public static Expression zeroIfNull(Expression count) {
        return new Coalesce(List.of(count, new Literal(Type.BIGINT, 0L)));
    }
}
