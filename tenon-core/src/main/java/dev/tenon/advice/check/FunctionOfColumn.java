package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.analysis.ScannedColumn;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.advice.fix.TableRebuild;
import dev.tenon.explain.DefinitionText;
import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A function of one table column, and its occurrences in the query text. */
record FunctionOfColumn(
        QueryAnalysis analysis, ScannedColumn origin, Expression value, List<SqlExpression> occurrences) {
    /** Empty if a fix cannot edit or store the expression. Implicit casts around it have no text, and are skipped. */
    static Optional<FunctionOfColumn> of(QueryAnalysis analysis, ScannedColumn origin, Expression value) {
        List<SqlExpression> occurrences = analysis.queryText().occurrencesOf(value);
        if (occurrences.isEmpty() && value instanceof Cast implied) {
            return of(analysis, origin, implied.input());
        }
        occurrences =
                Lists.filter(occurrences, expression -> analysis.queryText().readsDirectly(expression, origin.table()));
        return !occurrences.isEmpty()
                        && !(value instanceof Column)
                        && Expressions.isDeterministic(value)
                        && ExpressionPrinter.hasSql(value)
                        && !Expressions.anyNode(value, FunctionOfColumn::readsClock)
                ? Optional.of(new FunctionOfColumn(analysis, origin, value, occurrences))
                : Optional.empty();
    }

    /** Whether the call depends on the current time, so that a stored or precomputed value would go stale. */
    private static boolean readsClock(Expression part) {
        return part instanceof Call call
                && Set.of("now", "current_date").contains(call.function().name());
    }

    String text() {
        return analysis.queryText().text(occurrences.get(0));
    }

    /** Whether the function returns the column's own value in every row. */
    boolean changesNothing() {
        return value.type().equals(origin.type())
                && analysis.diagnostics()
                                .count(
                                        origin.fullScan(),
                                        new Comparison(Comparison.Operator.DISTINCT, value, origin.column()))
                        == 0;
    }

    void unwrap(FixBuilder builder) {
        replaceWith(builder, origin.name());
    }

    /** Stores the value in a new column, makes the query read that, and returns its position. */
    int store(FixBuilder builder) {
        TableRebuild table = builder.rebuild(origin.table());
        int field = table.add(
                origin.name() + "_key",
                value.type(),
                ExpressionPrinter.sql(value, column -> DefinitionText.name(origin.name())));
        replaceWith(builder, table.nameOf(field));
        return field;
    }

    /**
     * Edits the operands of predicates. A select item may be named after its text, so other occurrences change only if
     * there is no such operand.
     */
    private void replaceWith(FixBuilder builder, String column) {
        List<SqlExpression> compared = Lists.filter(
                occurrences,
                expression -> analysis.queryText().expressions(SqlExpression.Predicate.class).stream()
                        .anyMatch(predicate -> isOperand(expression, predicate)));
        (compared.isEmpty() ? occurrences : compared)
                .forEach(
                        expression -> builder.replace(expression, origin.table().sql(column)));
    }

    private static boolean isOperand(SqlExpression expression, SqlExpression.Predicate predicate) {
        return (predicate instanceof SqlExpression.Comparison compare
                        && (compare.left().equals(expression) || compare.right().equals(expression)))
                || (predicate instanceof SqlExpression.InList in && in.operand().equals(expression))
                || (predicate instanceof SqlExpression.QuantifiedComparison any
                        && any.operand().equals(expression));
    }
}
