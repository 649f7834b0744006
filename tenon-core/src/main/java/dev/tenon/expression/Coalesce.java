package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/** The first value that is not NULL. Each sees only the rows on which all before it were NULL. */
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
