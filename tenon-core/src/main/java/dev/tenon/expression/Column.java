package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a plan. Its id is unique in the statement and survives every rewrite; the name is only for display.
 *
 * @param provisional whether a value that does not fit the type would restart the statement with another type, as for an attached
 *     NUMERIC without a size. No rewrite may conclude from such a type that a value cannot occur.
 */
public record Column(int id, String name, Type type, boolean provisional) implements Expression {
    public Column(int id, String name, Type type) {
        this(id, name, type, false);
    }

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
