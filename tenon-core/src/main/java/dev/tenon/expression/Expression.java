package dev.tenon.expression;

import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.List;

/**
 * A bound, typed and immutable scalar expression. Every conversion is an explicit {@link Cast}. Subqueries do not
 * appear, because the binder turns them into joins. Equality is structural.
 */
public sealed interface Expression extends Serializable
        permits Column, Literal, Parameter, Call, Cast, Comparison, And, Or, Not, IsNull, InList, Case, Coalesce {
    Type type();

    List<Expression> children();

    /** A copy of this node with other children of the same types. */
    Expression withChildren(List<Expression> children);

    <R> R accept(Visitor<R> visitor);

    /** For code that must handle every kind of expression: a new kind does not compile until each visitor does. */
    interface Visitor<R> {
        R visitColumn(Column column);

        R visitLiteral(Literal literal);

        R visitParameter(Parameter parameter);

        R visitCall(Call call);

        R visitCast(Cast cast);

        R visitComparison(Comparison comparison);

        R visitAnd(And and);

        R visitOr(Or or);

        R visitNot(Not not);

        R visitIsNull(IsNull isNull);

        R visitInList(InList in);

        R visitCase(Case choice);

        R visitCoalesce(Coalesce coalesce);
    }
}
