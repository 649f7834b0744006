package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/**
 * The first operand that is not NULL. An operand is evaluated only on the rows for which all earlier ones were NULL.
 */
public record Coalesce(List<Expression> children) implements Expression {
    @Override
    public Type type() {
        return children.get(0).type();
    }

    @Override
    public Expression withChildren(List<Expression> choices) {
        return new Coalesce(choices);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitCoalesce(this);
    }
}
