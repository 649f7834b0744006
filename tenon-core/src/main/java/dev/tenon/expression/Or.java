package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/** Two or more conditions of which one must hold. One that can fail sees only rows that no earlier one made true. */
public record Or(List<Expression> children) implements Expression {
    @Override
    public Type type() {
        return Type.BOOLEAN;
    }

    @Override
    public Expression withChildren(List<Expression> operands) {
        return new Or(operands);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitOr(this);
    }
}
