package dev.tenon.expression;

import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.List;

/**
 * A typed scalar expression. Every conversion is an explicit {@link Cast}, and none holds a subquery: those are joins.
 * Expressions that are written alike are equal.
 */
public sealed interface Expression extends Serializable
        permits Column, Literal, Call, Cast, Comparison, And, Or, Not, IsNull, InList, Case, Coalesce {
    Type type();

    List<Expression> children();

    /** The same operation over other children of the same types. */
    Expression withChildren(List<Expression> children);
}
