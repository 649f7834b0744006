package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constant, as the Java object that {@link TypeKind} names. */
public record Literal(Type type, @Nullable Object value) implements Expression {
    public static final Literal TRUE = new Literal(Type.BOOLEAN, true);
    public static final Literal FALSE = new Literal(Type.BOOLEAN, false);

    public static Literal nullOf(Type type) {
        return new Literal(type, null);
    }

    @Override
    public List<Expression> children() {
        return List.of();
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return this;
    }
}
