package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/**
 * The three-valued AND of two or more conditions. A condition that can fail is evaluated only on rows for which no
 * earlier one was FALSE.
 */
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
