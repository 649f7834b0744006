package dev.tenon.bind.expression;

import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.context.ComparisonLog;
import dev.tenon.bind.planner.SubqueryPlanner;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.And;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.expression.Not;
import dev.tenon.expression.Or;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.sql.tree.PredicateVisitor;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Binds predicates for an {@link ExpressionBinder}. Comparisons work on rows, and treat a scalar as a row of one field.
 */
final class PredicateBinder implements PredicateVisitor<Expression> {
    private final ExpressionBinder expressions;
    private final SubqueryPlanner subqueries;
    private final ComparisonLog comparisons;

    PredicateBinder(ExpressionBinder expressions) {
        this.expressions = expressions;
        this.subqueries = expressions.resolver().block().subqueries();
        this.comparisons = expressions.resolver().context().analysis().comparisons();
    }

    @Override
    public Expression visitConjunction(SqlExpression.Conjunction and) {
        return new And(conditions(and.operands()));
    }

    @Override
    public Expression visitDisjunction(SqlExpression.Disjunction or) {
        return new Or(conditions(or.operands()));
    }

    @Override
    public Expression visitNegation(SqlExpression.Negation not) {
        return new Not(expressions.condition(not.operand()));
    }

    @Override
    public Expression visitComparison(SqlExpression.Comparison comparison) {
        return compare(comparison.operator(), row(comparison.left()), row(comparison.right()));
    }

    @Override
    public Expression visitNullTest(SqlExpression.NullTest test) {
        return new IsNull(expressions.bind(test.operand()));
    }

    @Override
    public Expression visitBooleanTest(SqlExpression.BooleanTest test) {
        Literal truth = test.truth() ? Literal.TRUE : Literal.FALSE;
        return new Comparison(Operator.NOT_DISTINCT, expressions.condition(test.operand()), truth);
    }

    @Override
    public Expression visitBetween(SqlExpression.Between between) {
        List<Expression> operand = repeatedRow(between.operand());
        return Expressions.and(List.of(
                compare(Operator.GREATER_OR_EQUAL, operand, row(between.low())),
                compare(Operator.LESS_OR_EQUAL, operand, row(between.high()))));
    }

    @Override
    public Expression visitInList(SqlExpression.InList in) {
        return in(repeatedRow(in.operand()), in.candidates());
    }

    @Override
    public Expression visitQuantifiedComparison(SqlExpression.QuantifiedComparison any) {
        // The test runs once per row of the subquery, but the operand must be evaluated only once.
        List<Expression> operand = repeatedRow(any.operand()).stream()
                .map(subqueries::hoistVolatile)
                .toList();
        LogicalPlan rows = expressions.subquery(any.subquery()).plan();
        Optional<Expression> list = operand.size() == 1 ? soleList(rows) : Optional.empty();
        return list.isPresent()
                ? new NestedBinder(expressions).any(any.operator(), operand.get(0), list.get())
                : subqueries.addMarkJoin(rows, compare(any.operator(), operand, rows.columns()));
    }

    /** The list, if the query is {@code SELECT unnest(list)}. */
    private static Optional<Expression> soleList(LogicalPlan query) {
        LogicalPlan rows = query;
        while (rows instanceof LogicalProject project
                && project.assignments().stream().noneMatch(Assignment::isNew)) {
            rows = project.input();
        }
        return rows instanceof LogicalUnnest unnest
                        && unnest.input().equals(BoundTable.ONE_ROW.plan())
                        && unnest.elements().equals(query.columns())
                        && unnest.lists().size() == 1
                        && !LogicalPlans.isVolatile(unnest)
                ? Optional.of(unnest.lists().get(0))
                : Optional.empty();
    }

    @Override
    public Expression visitListComparison(SqlExpression.ListComparison any) {
        return new NestedBinder(expressions)
                .any(any.operator(), expressions.bind(any.operand()), expressions.bind(any.list()));
    }

    @Override
    public Expression visitExists(SqlExpression.Exists exists) {
        return subqueries.addMarkJoin(expressions.subquery(exists.subquery()).plan(), Literal.TRUE);
    }

    private List<Expression> conditions(List<SqlExpression> operands) {
        List<Expression> conditions = new ArrayList<>();
        for (SqlExpression operand : operands) {
            conditions.add(expressions.condition(operand));
        }
        return List.copyOf(conditions);
    }

    private List<Expression> row(SqlExpression syntax) {
        if (syntax instanceof SqlExpression.Subquery subquery) {
            return List.copyOf(
                    subqueries.addSingleJoin(expressions.subquery(subquery).plan()));
        }
        return syntax instanceof SqlExpression.Row row
                ? expressions.bindAll(row.fields())
                : List.of(expressions.bind(syntax));
    }

    private List<Expression> repeatedRow(SqlExpression syntax) {
        return row(syntax).stream().map(ExpressionSizeLimit::bounded).toList();
    }

    private Expression in(List<Expression> operand, List<SqlExpression> candidates) {
        if (operand.size() == 1) {
            BindContext context = expressions.resolver().context();
            List<Expression> values = new ArrayList<>();
            for (SqlExpression candidate : candidates) {
                context.collectionOf(candidate)
                        .ifPresentOrElse(values::addAll, () -> values.add(expressions.bind(candidate)));
            }
            return values.isEmpty() ? Literal.FALSE : comparisons.in(operand.get(0), values);
        }
        return Expressions.or(candidates.stream()
                .map(candidate ->
                        BindErrors.at(candidate.position(), () -> compare(Operator.EQUAL, operand, row(candidate))))
                .toList());
    }

    private Expression compare(Operator operator, List<Expression> left, List<? extends Expression> right) {
        if (left.size() != right.size() && (isStruct(left) || isStruct(right))) {
            return comparisons.compare(operator, asOne(left), asOne(right));
        } else if (left.size() != right.size()) {
            throw new TenonException(
                    ErrorCode.TYPE_MISMATCH,
                    "Cannot compare " + BindErrors.count(left.size(), "column") + " with " + right.size());
        }
        List<Expression> fields = IntStream.range(0, left.size())
                .mapToObj(field -> comparisons.compare(operator, left.get(field), right.get(field)))
                .toList();
        return switch (operator) {
            case EQUAL, NOT_DISTINCT -> Expressions.and(fields);
            case NOT_EQUAL, DISTINCT -> Expressions.or(fields);
            case LESS, LESS_OR_EQUAL -> lexicographic(Operator.LESS, left, right, fields.get(fields.size() - 1));
            case GREATER, GREATER_OR_EQUAL ->
                lexicographic(Operator.GREATER, left, right, fields.get(fields.size() - 1));
        };
    }

    private static boolean isStruct(List<? extends Expression> row) {
        return row.size() == 1 && row.get(0).type().isStruct();
    }

    private static Expression asOne(List<? extends Expression> row) {
        return row.size() == 1 ? row.get(0) : NestedExpressions.row(List.copyOf(row));
    }

    /** {@code (a, b) <= (x, y)} is {@code a < x OR a = x AND b <= y}. */
    private static Expression lexicographic(
            Operator strict, List<Expression> left, List<? extends Expression> right, Expression last) {
        Expression rest = last;
        for (int field = left.size() - 2; field >= 0; field--) {
            Expression tie = TypedExpressions.compare(Operator.EQUAL, left.get(field), right.get(field));
            Expression decided = TypedExpressions.compare(strict, left.get(field), right.get(field));
            rest = new Or(List.of(decided, new And(List.of(tie, rest))));
        }
        return rest;
    }
}
