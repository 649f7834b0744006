package dev.tenon.bind.scope;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds a projection over a plan. An input column keeps its identity the first time that it is added. */
public final class Projection {
    private final LogicalPlan input;
    private final ColumnFactory factory;
    private final Set<Column> unused;
    private final List<Assignment> assignments = new ArrayList<>();
    private final Map<Expression, Column> firstColumns = new HashMap<>();

    public Projection(LogicalPlan input, ColumnFactory factory) {
        this.input = input;
        this.factory = factory;
        this.unused = new HashSet<>(input.columns());
    }

    /** A projection that starts with all of the input's columns. */
    public static Projection extending(LogicalPlan input, ColumnFactory factory) {
        Projection projection = new Projection(input, factory);
        input.columns().forEach(column -> projection.add(column, column.name()));
        return projection;
    }

    /** Adds one more column, even if another has the same value. */
    public Column add(Expression value, String name) {
        Column column = value instanceof Column own && unused.remove(own) ? own : factory.create(name, value.type());
        assignments.add(new Assignment(column, value));
        firstColumns.putIfAbsent(value, column);
        return column;
    }

    /** A column with this value, added only if there is none yet. */
    public Column columnOf(Expression value) {
        Column known = firstColumns.get(value);
        return known != null ? known : add(value, ExpressionPrinter.print(value));
    }

    public LogicalPlan plan() {
        List<Expression> values = assignments.stream().map(Assignment::value).toList();
        return values.equals(input.columns()) ? input : new LogicalProject(input, List.copyOf(assignments));
    }
}
