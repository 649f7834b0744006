package dev.tenon.advice.check;

import dev.tenon.advice.analysis.ColumnOrigin;
import dev.tenon.advice.analysis.QueryAnalysis;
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
import dev.tenon.optimize.tree.Lists;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A function of one stored column, and the places where the query has it typed out. */
record WrappedColumn(QueryAnalysis analysis, ColumnOrigin origin, Expression value, List<SqlExpression> occurrences) {
    /** Casts that SQL implies around it are not typed, and are left out. */
    static Optional<WrappedColumn> of(QueryAnalysis analysis, ColumnOrigin origin, Expression value) {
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
                        && !Expressions.anyPart(value, WrappedColumn::readsClock)
                ? Optional.of(new WrappedColumn(analysis, origin, value, occurrences))
                : Optional.empty();
    }

    /** A value that is stored or worked out today would be stale tomorrow. */
    private static boolean readsClock(Expression part) {
        return part instanceof Call call
                && Set.of("now", "current_date").contains(call.function().name());
    }

    String text() {
        return analysis.queryText().text(occurrences.get(0));
    }

    /** Whether it gives back the column's own value in every row. */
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

    /** Has the table keep the value in a column of its own, and returns that field. */
    int store(FixBuilder builder) {
        TableRebuild table = builder.rebuild(origin.table());
        int field = table.add(
                origin.name() + "_key",
                value.type(),
                ExpressionPrinter.sql(value, column -> DefinitionText.name(origin.name())));
        replaceWith(builder, table.nameOf(field));
        return field;
    }

    /** An item of a select list may be named after its text, so that is edited only if it is the only place. */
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
        return (predicate instanceof SqlExpression.Compare compare
                        && (compare.left().equals(expression) || compare.right().equals(expression)))
                || (predicate instanceof SqlExpression.InValues in
                        && in.operand().equals(expression))
                || (predicate instanceof SqlExpression.AnyRow any
                        && any.operand().equals(expression));
    }
}
