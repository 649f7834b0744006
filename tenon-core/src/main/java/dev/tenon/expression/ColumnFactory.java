package dev.tenon.expression;

import dev.tenon.type.Type;

/** Gives out the ids of one statement, to the binder and then to the optimizer. */
public final class ColumnFactory {
    private int next;

    public Column create(String name, Type type) {
        return new Column(nextId(), name, type);
    }

    /** A new column with the name and type of another. */
    public Column copy(Column column) {
        return create(column.name(), column.type());
    }

    /** An id for anything else that needs one, such as a shared subplan or a runtime filter. */
    public int nextId() {
        return next++;
    }
}
