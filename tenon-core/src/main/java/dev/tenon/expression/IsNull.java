package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/** {@code input IS NULL}. The result is never NULL. */
public record IsNull(Expression input) implements Expression {
    @Override
    public Type type() {
        return Type.BOOLEAN;
    }

    @Override
    public List<Expression> children() {
        return List.of(input);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new IsNull(children.get(0));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitIsNull(this);
    }
}
