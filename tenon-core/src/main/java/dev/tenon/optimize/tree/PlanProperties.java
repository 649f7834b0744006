package dev.tenon.optimize.tree;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.And;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.Or;
import dev.tenon.function.RankingFunction;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Derives properties of a plan's rows: cardinality, unique keys and nullability. False means "not proven". */
public final class PlanProperties {
    private PlanProperties() {}

    public static boolean isEmpty(LogicalPlan plan) {
        return plan instanceof LogicalValues values && values.rows().isEmpty();
    }

    public static boolean hasExactlyOneRow(LogicalPlan plan) {
        if (plan instanceof LogicalProject project) {
            return hasExactlyOneRow(project.input());
        }
        return (plan instanceof LogicalAggregate aggregate && aggregate.keys().isEmpty())
                || (plan instanceof LogicalValues values && values.rows().size() == 1);
    }

    /** Whether no two rows agree in all these columns. For no columns: whether there is at most one row. */
    public static boolean isUnique(LogicalPlan plan, Collection<Column> key) {
        if (plan instanceof LogicalAggregate aggregate) {
            return key.containsAll(aggregate.keys());
        } else if (plan instanceof LogicalScan scan) {
            List<Integer> fields = Lists.map(
                    Lists.filter(scan.columns(), key::contains),
                    column -> scan.fields().get(scan.columns().indexOf(column)));
            return !fields.isEmpty() && scan.source().isUnique(fields);
        } else if (plan instanceof LogicalProject project) {
            List<Column> sources = new ArrayList<>();
            for (Assignment assignment : project.assignments()) {
                if (key.contains(assignment.column()) && assignment.value() instanceof Column source) {
                    sources.add(source);
                }
            }
            return isUnique(project.input(), sources);
        } else if (plan instanceof LogicalFilter filter) {
            return isUnique(filter.input(), Lists.concat(key, fixedColumns(filter.condition())));
        } else if (plan instanceof LogicalLimit limit) {
            return (limit.count() <= 1 && !limit.withTies()) || isUnique(limit.input(), key);
        } else if (plan instanceof LogicalWindow window) {
            return (key.containsAll(window.partition()) && numbersRows(window, key)) || isUnique(window.input(), key);
        } else if (plan instanceof LogicalSort sort) {
            return isUnique(sort.input(), key);
        } else if (plan instanceof LogicalJoin join) {
            return !join.kind().keepsUnmatchedRight()
                    && join.kind().outputsLeft()
                    && isUnique(join.left(), key)
                    && (!join.kind().outputsRight() || matchesAtMostOnce(join));
        }
        return plan instanceof LogicalValues values && values.rows().size() <= 1;
    }

    /** Whether each left row matches at most one right row. */
    public static boolean matchesAtMostOnce(LogicalJoin join) {
        List<Column> key = new ArrayList<>();
        for (EquiCondition equality :
                EquiCondition.among(conjuncts(join.condition()), join.left().columns()::contains)) {
            if (equality.right() instanceof Column column) {
                key.add(column);
            }
        }
        return isUnique(join.right(), key);
    }

    /** Whether an expression over the columns of a node's inputs is never NULL. */
    public static boolean isNeverNull(Expression expression, List<LogicalPlan> inputs) {
        if (expression instanceof Column column) {
            return inputs.stream().anyMatch(input -> input.columns().contains(column) && isNeverNull(column, input));
        } else if (expression instanceof Literal literal) {
            return literal.value() != null;
        } else if (expression instanceof Coalesce) {
            return expression.children().stream().anyMatch(child -> isNeverNull(child, inputs));
        } else if (expression instanceof IsNull
                || (expression instanceof Comparison && !Expressions.propagatesNull(expression))) {
            return true;
        }
        boolean nullOnlyOfNull = expression instanceof Comparison
                || expression instanceof And
                || expression instanceof Or
                || expression instanceof Not
                || (expression instanceof Cast cast && !cast.orNull());
        return nullOnlyOfNull && expression.children().stream().allMatch(child -> isNeverNull(child, inputs));
    }

    private static boolean isNeverNull(Column column, LogicalPlan plan) {
        if (plan instanceof LogicalScan scan) {
            int field = scan.fields().get(scan.columns().indexOf(column));
            return !scan.source().fields().get(field).nullable()
                    || !scan.source().range(field).mayHaveNulls();
        } else if (plan instanceof LogicalFilter filter
                && Conditions.rejectsNulls(filter.condition(), List.of(column))) {
            return true;
        } else if (plan instanceof LogicalProject project) {
            Expression value =
                    project.assignments().get(project.columns().indexOf(column)).value();
            return isNeverNull(value, List.of(project.input()));
        } else if (plan instanceof LogicalJoin join) {
            boolean padded = join.left().columns().contains(column)
                    ? join.kind().padsLeft()
                    : join.kind().padsRight();
            return !padded && isNeverNull(column, join.inputs());
        } else if (plan instanceof LogicalAsOfJoin join && join.kind().padsRight()) {
            return isNeverNull(column, List.of(join.left()));
        } else if (plan instanceof LogicalAggregate aggregate
                && !aggregate.keys().contains(column)) {
            return aggregate.aggregates().stream()
                    .anyMatch(call -> call.column().equals(column) && call.isCount());
        } else if (plan instanceof LogicalWindow window && numbersRows(window, List.of(column))) {
            return true;
        } else if (plan instanceof LogicalSetOperation operation) {
            int position = operation.columns().indexOf(column);
            return operation.inputs().stream()
                    .allMatch(input -> isNeverNull(input.columns().get(position), input));
        }
        boolean keepsValues = plan instanceof LogicalFilter
                || plan instanceof LogicalExpand
                || plan instanceof LogicalUnnest
                || plan instanceof LogicalAggregate
                || plan instanceof LogicalWindow
                || plan instanceof LogicalSort
                || plan instanceof LogicalDistribute
                || plan instanceof LogicalLimit
                || plan instanceof LogicalAsOfJoin
                || plan instanceof LogicalWith;
        return keepsValues && isNeverNull(column, plan.inputs());
    }

    private static boolean numbersRows(LogicalWindow window, Collection<Column> columns) {
        return window.calls().stream()
                .anyMatch(call -> call instanceof WindowCall.Ranking ranking
                        && ranking.function() == RankingFunction.ROW_NUMBER
                        && columns.contains(ranking.column()));
    }

    private static List<Column> fixedColumns(Expression condition) {
        List<Column> fixed = new ArrayList<>();
        for (Expression conjunct : conjuncts(condition)) {
            if (conjunct instanceof Comparison comparison
                    && comparison.operator() == Operator.EQUAL
                    && comparison.left() instanceof Column column
                    && Expressions.isConstant(comparison.right())) {
                fixed.add(column);
            }
        }
        return fixed;
    }
}
