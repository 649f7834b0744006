package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.io.Serializable;

/** An output column of a projection and its expression. A column that only passes through is assigned itself. */
public record Assignment(Column column, Expression value) implements Serializable {
    public static Assignment keep(Column column) {
        return new Assignment(column, column);
    }

    /** Whether the projection defines the column, rather than passing it through. */
    public boolean isNew() {
        return !column.equals(value);
    }
}
