package dev.tenon.sql.tree;

/** Handles every kind of {@link SqlExpression}. It has no defaults, so a new one fails to compile until each visitor handles it. */
public interface SqlExpressionVisitor<R> {
    R visitNullLiteral(SqlExpression.NullLiteral literal);

    R visitBooleanLiteral(SqlExpression.BooleanLiteral literal);

    R visitNumberLiteral(SqlExpression.NumberLiteral literal);

    R visitStringLiteral(SqlExpression.StringLiteral literal);

    R visitTypedLiteral(SqlExpression.TypedLiteral literal);

    R visitIntervalLiteral(SqlExpression.IntervalLiteral literal);

    R visitListLiteral(SqlExpression.ListLiteral literal);

    R visitStructLiteral(SqlExpression.StructLiteral literal);

    R visitParameter(SqlExpression.Parameter parameter);

    R visitColumnReference(SqlExpression.ColumnReference reference);

    R visitOperatorCall(SqlExpression.OperatorCall call);

    R visitFunctionCall(SqlExpression.FunctionCall call);

    R visitCast(SqlExpression.Cast cast);

    R visitCase(SqlExpression.Case caseExpression);

    R visitSubquery(SqlExpression.Subquery subquery);

    R visitSubscript(SqlExpression.Subscript subscript);

    R visitSlice(SqlExpression.Slice slice);

    R visitFieldAccess(SqlExpression.FieldAccess access);

    R visitLambda(SqlExpression.Lambda lambda);

    R visitNamedArgument(SqlExpression.NamedArgument argument);

    R visitArraySubquery(SqlExpression.ArraySubquery array);

    R visitAllColumns(SqlExpression.AllColumns all);

    R visitRow(SqlExpression.Row row);

    R visitPredicate(SqlExpression.Predicate predicate);
}
