package dev.tenon.expression;

import dev.tenon.function.ScalarFunction;
import dev.tenon.type.Type;
import java.util.List;

/** A scalar function or arithmetic operator applied to arguments. */
public record Call(ScalarFunction function, List<Expression> arguments) implements Expression {
    @Override
    public Type type() {
        return function.resultType();
    }

    @Override
    public List<Expression> children() {
        return arguments;
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Call(function, children);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitCall(this);
    }
}
