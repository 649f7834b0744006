package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/**
 * A constant whose value the optimizer does not know, in a plan that serves many executions. It is never NULL, and a
 * {@link Literal} takes its place before the plan runs.
 */
public record Parameter(int index, Type type) implements Expression {
    @Override
    public List<Expression> children() {
        return List.of();
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitParameter(this);
    }
}
