package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/** A conversion. A value that will not convert is an error or, with {@code orNull}, NULL. */
public record Cast(Expression input, Type type, boolean orNull) implements Expression {
    @Override
    public List<Expression> children() {
        return List.of(input);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Cast(children.get(0), type, orNull);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitCast(this);
    }
}
