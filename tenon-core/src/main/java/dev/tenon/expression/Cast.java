package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/** CAST or, with {@code orNull}, TRY_CAST, which gives NULL for a value that does not convert. */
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
