package dev.tenon.sql.tree;

/** Handles every kind of {@link SqlExpression}. It has no defaults, so a new one fails to compile until each visitor handles it. */
public interface SqlExpressionVisitor<R> {
    R visitNullLiteral(SqlExpression.NullValue literal);

    R visitBooleanLiteral(SqlExpression.BooleanValue literal);

    R visitNumberLiteral(SqlExpression.NumberValue literal);

    R visitStringLiteral(SqlExpression.StringValue literal);

    R visitTypedLiteral(SqlExpression.TypedValue literal);

    R visitIntervalLiteral(SqlExpression.IntervalValue literal);

    R visitListLiteral(SqlExpression.ListValue literal);

    R visitStructLiteral(SqlExpression.StructValue literal);

    R visitParameter(SqlExpression.Parameter parameter);

    R visitColumnReference(SqlExpression.ColumnName reference);

    R visitOperatorCall(SqlExpression.Operation call);

    R visitFunctionCall(SqlExpression.FunctionCall call);

    R visitCast(SqlExpression.Conversion cast);

    R visitCase(SqlExpression.Conditional caseExpression);

    R visitSubquery(SqlExpression.Subquery subquery);

    R visitRow(SqlExpression.Row row);

    R visitPredicate(SqlExpression.Predicate predicate);
}
