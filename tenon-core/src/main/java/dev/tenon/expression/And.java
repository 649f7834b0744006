package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/** Two or more conditions that must all hold. One that can fail sees only rows that no earlier one made false. */
public record And(List<Expression> children) implements Expression {
    @Override
    public Type type() {
        return Type.BOOLEAN;
    }

    @Override
    public Expression withChildren(List<Expression> operands) {
        return new And(operands);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitAnd(this);
    }
}
