package dev.tenon.optimize.tree;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.RankingFunction;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.DependentJoin;
import dev.tenon.plan.LogicalPlan.Filter;
import dev.tenon.plan.LogicalPlan.Join;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlan.SetOperation;
import dev.tenon.plan.LogicalPlan.Values;
import dev.tenon.plan.LogicalPlan.Window;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Builds logical nodes, leaving out those that would do nothing. */
public final class Nodes {
    private Nodes() {}

    public static LogicalPlan filter(LogicalPlan input, Collection<Expression> conditions) {
        Expression condition = Conditions.allOf(conditions);
        return condition.equals(Literal.TRUE) ? input : new Filter(input, condition);
    }

    /** Exactly these columns of the input, in this order. */
    public static LogicalPlan select(LogicalPlan input, List<Column> columns) {
        if (input.columns().equals(columns)) {
            return input;
        }
        if (input instanceof Project project) {
            Map<Column, Assignment> assignments = Lists.zip(project.columns(), project.assignments());
            return new Project(project.input(), Lists.map(columns, column -> requireNonNull(assignments.get(column))));
        }
        return new Project(input, Lists.map(columns, Assignment::keep));
    }

    /** The input's columns and some more. */
    public static LogicalPlan extend(LogicalPlan input, List<Assignment> added) {
        return added.isEmpty()
                ? input
                : new Project(input, Lists.concat(Lists.map(input.columns(), Assignment::keep), added));
    }

    /** The projection over another input, of which it also passes on {@code kept}. */
    public static Project keeping(Project project, LogicalPlan input, Collection<Column> kept) {
        return new Project(input, Lists.union(project.assignments(), Lists.map(kept, Assignment::keep)));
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

    public static Values empty(List<Column> columns) {
        return new Values(columns, List.of());
    }

    public static SetOperation unionAll(List<LogicalPlan> inputs, List<Column> columns) {
        return new SetOperation(SetOperation.Kind.UNION, true, inputs, columns);
    }

    /** Adds {@code number}, which counts each partition's rows from 1. */
    public static Window numberRows(LogicalPlan input, List<Column> partition, List<SortKey> order, Column number) {
        return new Window(
                input,
                partition,
                order,
                List.of(new WindowCall.Ranking(number, RankingFunction.ROW_NUMBER, List.of())));
    }

    /** The conditions that columns are equal by position, where NULL equals NULL. */
    public static List<Expression> notDistinct(List<Column> left, List<Column> right) {
        return IntStream.range(0, left.size())
                .<Expression>mapToObj(index -> new Comparison(Operator.NOT_DISTINCT, left.get(index), right.get(index)))
                .toList();
    }

    public static Join withKind(Join join, JoinKind kind) {
        return new Join(kind, join.left(), join.right(), join.condition(), join.mark(), join.fixedOrder());
    }

    /** The plain join with the same parts, for code that treats both alike. */
    public static Join independent(DependentJoin join) {
        return new Join(join.kind(), join.left(), join.right(), join.condition(), join.mark(), false);
    }

    public static DependentJoin dependent(Join join) {
        return new DependentJoin(join.kind(), join.left(), join.right(), join.condition(), join.mark());
    }

    /** Aggregates that give what they should for a missing group, when a left join has padded it with NULLs. */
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
