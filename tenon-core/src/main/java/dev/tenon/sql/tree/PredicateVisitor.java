package dev.tenon.sql.tree;

/** Handles every kind of {@link SqlExpression.Predicate}. It has no defaults, so a new one fails to compile until each visitor handles it. */
public interface PredicateVisitor<R> {
    R visitConjunction(SqlExpression.Conjunction and);

    R visitDisjunction(SqlExpression.Disjunction or);

    R visitNegation(SqlExpression.Negation not);

    R visitComparison(SqlExpression.Comparison comparison);

    R visitNullTest(SqlExpression.NullTest test);

    R visitBooleanTest(SqlExpression.BooleanTest test);

    R visitBetween(SqlExpression.Between between);

    R visitInList(SqlExpression.InList in);

    R visitQuantifiedComparison(SqlExpression.QuantifiedComparison any);

    R visitListComparison(SqlExpression.ListComparison any);

    R visitExists(SqlExpression.Exists exists);
}
