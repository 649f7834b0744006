package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;

/** {@code input IN (constants)}, three-valued. The constants have the input's type, and may include NULL. */
public record InList(Expression input, List<Literal> constants) implements Expression {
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
        return new InList(children.get(0), constants);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitInList(this);
    }
}
