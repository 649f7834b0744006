package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of a plan. Its id is unique in the statement and stays through every rewrite; the name is only for people. */
public record Column(int id, String name, Type type) implements Expression {
    @Override
    public List<Expression> children() {
        return List.of();
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Column column && id == column.id;
    }

    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visitColumn(this);
    }
}
