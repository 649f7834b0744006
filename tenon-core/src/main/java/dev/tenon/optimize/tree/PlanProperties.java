package dev.tenon.optimize.tree;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.And;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.Or;
import dev.tenon.function.RankingFunction;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Aggregate;
import dev.tenon.plan.LogicalPlan.AsOfJoin;
import dev.tenon.plan.LogicalPlan.DependentJoin;
import dev.tenon.plan.LogicalPlan.Filter;
import dev.tenon.plan.LogicalPlan.Join;
import dev.tenon.plan.LogicalPlan.Limit;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlan.Scan;
import dev.tenon.plan.LogicalPlan.SetOperation;
import dev.tenon.plan.LogicalPlan.Sort;
import dev.tenon.plan.LogicalPlan.Values;
import dev.tenon.plan.LogicalPlan.Window;
import dev.tenon.plan.LogicalPlans;
import dev.tenon.plan.WindowCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What is certain of a plan's rows. Every answer errs towards "not known", which is false. */
public final class PlanProperties {
    private PlanProperties() {}

    public static boolean isEmpty(LogicalPlan plan) {
        return plan instanceof Values values && values.rows().isEmpty();
    }

    public static boolean hasExactlyOneRow(LogicalPlan plan) {
        if (plan instanceof Project project) {
            return hasExactlyOneRow(project.input());
        }
        return (plan instanceof Aggregate aggregate && aggregate.keys().isEmpty())
                || (plan instanceof Values values && values.rows().size() == 1);
    }

    /** Whether no two rows agree in all these columns. For no columns: whether there is at most one row. */
    public static boolean isUnique(LogicalPlan plan, Collection<Column> key) {
        if (plan instanceof Aggregate aggregate) {
            return key.containsAll(aggregate.keys());
        } else if (plan instanceof Scan scan) {
            List<Integer> fields = Lists.map(
                    Lists.filter(scan.columns(), key::contains),
                    column -> scan.fields().get(scan.columns().indexOf(column)));
            return !fields.isEmpty() && scan.source().isUnique(fields);
        } else if (plan instanceof Project project) {
            List<Column> sources = new ArrayList<>();
            for (Assignment assignment : project.assignments()) {
                if (key.contains(assignment.column()) && assignment.value() instanceof Column source) {
                    sources.add(source);
                }
            }
            return isUnique(project.input(), sources);
        } else if (plan instanceof Filter filter) {
            return isUnique(filter.input(), Lists.concat(key, fixedColumns(filter.condition())));
        } else if (plan instanceof Limit limit) {
            return limit.count() <= 1 || isUnique(limit.input(), key);
        } else if (plan instanceof Window window) {
            return (key.containsAll(window.partition()) && numbersRows(window, key)) || isUnique(window.input(), key);
        } else if (plan instanceof Sort sort) {
            return isUnique(sort.input(), key);
        } else if (plan instanceof Join join) {
            return !join.kind().keepsUnmatchedRight()
                    && join.kind().outputsLeft()
                    && isUnique(join.left(), key)
                    && (!join.kind().outputsRight() || matchesAtMostOnce(join));
        }
        return plan instanceof Values values && values.rows().size() <= 1;
    }

    /** Whether no left row can meet the condition with two right rows. */
    public static boolean matchesAtMostOnce(Join join) {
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
                || (expression instanceof Comparison && !Conditions.propagatesNull(expression))) {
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
        if (plan instanceof Scan scan) {
            int field = scan.fields().get(scan.columns().indexOf(column));
            return !scan.source().fields().get(field).nullable()
                    || !scan.source().range(field).mayHaveNulls();
        } else if (plan instanceof Filter filter && Conditions.rejectsNulls(filter.condition(), List.of(column))) {
            return true;
        } else if (plan instanceof Project project) {
            Expression value =
                    project.assignments().get(project.columns().indexOf(column)).value();
            return isNeverNull(value, List.of(project.input()));
        } else if (plan instanceof Join join) {
            boolean padded = join.left().columns().contains(column)
                    ? join.kind().padsLeft()
                    : join.kind().padsRight();
            return !padded && isNeverNull(column, LogicalPlans.inputs(join));
        } else if (plan instanceof AsOfJoin join && join.kind().padsRight()) {
            return isNeverNull(column, List.of(join.left()));
        } else if (plan instanceof Aggregate aggregate && !aggregate.keys().contains(column)) {
            return aggregate.aggregates().stream()
                    .anyMatch(call -> call.column().equals(column) && call.isCount());
        } else if (plan instanceof Window window && numbersRows(window, List.of(column))) {
            return true;
        } else if (plan instanceof SetOperation operation) {
            int position = operation.columns().indexOf(column);
            return operation.inputs().stream()
                    .allMatch(input -> isNeverNull(input.columns().get(position), input));
        }
        return !(plan instanceof DependentJoin) && isNeverNull(column, LogicalPlans.inputs(plan));
    }

    private static boolean numbersRows(Window window, Collection<Column> columns) {
        return window.calls().stream()
                .anyMatch(call -> call instanceof WindowCall.Ranking ranking
                        && ranking.function() == RankingFunction.ROW_NUMBER
                        && columns.contains(ranking.column()));
    }

    private static List<Column> fixedColumns(Expression condition) {
        List<Column> fixed = new ArrayList<>();
        for (Expression term : conjuncts(condition)) {
            if (term instanceof Comparison comparison
                    && comparison.operator() == Operator.EQUAL
                    && comparison.left() instanceof Column column
                    && comparison.right() instanceof Literal) {
                fixed.add(column);
            }
        }
        return fixed;
    }
}
