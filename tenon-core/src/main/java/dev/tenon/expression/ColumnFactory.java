package dev.tenon.expression;

import dev.tenon.type.Type;
import java.util.HashSet;
import java.util.Set;

/** Allocates the column ids of one statement, first for the binder and then for the optimizer. */
public final class ColumnFactory {
    private static final int FIRST_LATE_ID = 1 << 30;

    private final Set<Type> provisionalTypes = new HashSet<>();
    private int next;
    private int volatileCalls;

    /**
     * A factory for columns that are added to a finished plan. Its ids are above all those of the statement's own
     * factory.
     */
    public static ColumnFactory afterPlanning() {
        ColumnFactory factory = new ColumnFactory();
        factory.next = FIRST_LATE_ID;
        return factory;
    }

    public Column create(String name, Type type) {
        return new Column(nextId(), name, type, provisionalTypes.contains(type));
    }

    /** A {@linkplain Column#provisional provisional} column. Every later column of its type is one too, since it may derive from it. */
    public Column createProvisional(String name, Type type) {
        provisionalTypes.add(type);
        return create(name, type);
    }

    /** A new column with the name and type of another. */
    public Column copy(Column column) {
        return create(column.name(), column.type());
    }

    /** An id for anything else that needs one, such as a shared subplan or a runtime filter. */
    public int nextId() {
        return next++;
    }

    /** Leaves the ids below this one to a plan that was made earlier. */
    public void skipTo(int id) {
        next = Math.max(next, id);
    }

    /** An id for a {@link VolatileFunction}. */
    int nextVolatileCall() {
        return volatileCalls++;
    }

    /** The number of volatile calls bound so far. A clause contains one if binding the clause raises this count. */
    public int volatileCalls() {
        return volatileCalls;
    }
}
