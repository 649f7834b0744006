package dev.tenon.advice.check;

import dev.tenon.advice.analysis.Origin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.Draft;
import dev.tenon.advice.fix.Reshaping;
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
record Wrapping(QueryAnalysis analysis, Origin origin, Expression value, List<SqlExpression> terms) {
    /** Casts that SQL implies around it are not typed, and are left out. */
    static Optional<Wrapping> of(QueryAnalysis analysis, Origin origin, Expression value) {
        List<SqlExpression> terms = analysis.written().termsFor(value);
        if (terms.isEmpty() && value instanceof Cast implied) {
            return of(analysis, origin, implied.input());
        }
        terms = Lists.filter(terms, term -> analysis.written().readsDirectly(term, origin.source()));
        return !terms.isEmpty()
                        && !(value instanceof Column)
                        && Expressions.isDeterministic(value)
                        && ExpressionPrinter.hasSql(value)
                        && !Expressions.anyPart(value, Wrapping::readsClock)
                ? Optional.of(new Wrapping(analysis, origin, value, terms))
                : Optional.empty();
    }

    /** A value that is stored or worked out today would be stale tomorrow. */
    private static boolean readsClock(Expression part) {
        return part instanceof Call call
                && Set.of("now", "current_date").contains(call.function().name());
    }

    String text() {
        return analysis.written().text(terms.get(0));
    }

    /** Whether it gives back the column's own value in every row. */
    boolean changesNothing() {
        return value.type().equals(origin.type())
                && analysis.probes()
                                .count(
                                        origin.everyRow(),
                                        new Comparison(Comparison.Operator.DISTINCT, value, origin.column()))
                        == 0;
    }

    void unwrap(Draft draft) {
        replaceWith(draft, origin.name());
    }

    /** Has the table keep the value in a column of its own, and returns that field. */
    int store(Draft draft) {
        Reshaping table = draft.reshape(origin.source());
        int field = table.add(
                origin.name() + "_key",
                value.type(),
                ExpressionPrinter.sql(value, column -> DefinitionText.name(origin.name())));
        replaceWith(draft, table.nameOf(field));
        return field;
    }

    /** An item of a select list may be named after its text, so that is edited only if it is the only place. */
    private void replaceWith(Draft draft, String column) {
        List<SqlExpression> compared = Lists.filter(
                terms,
                term -> analysis.written().terms(SqlExpression.Predicate.class).stream()
                        .anyMatch(predicate -> isOperand(term, predicate)));
        (compared.isEmpty() ? terms : compared)
                .forEach(term -> draft.replace(term, origin.source().sql(column)));
    }

    private static boolean isOperand(SqlExpression term, SqlExpression.Predicate predicate) {
        return (predicate instanceof SqlExpression.Compare compare
                        && (compare.left().equals(term) || compare.right().equals(term)))
                || (predicate instanceof SqlExpression.InValues in
                        && in.operand().equals(term))
                || (predicate instanceof SqlExpression.AnyRow any
                        && any.operand().equals(term));
    }
}
