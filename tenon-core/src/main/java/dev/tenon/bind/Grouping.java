package dev.tenon.bind;

import dev.tenon.bind.Computation.Aggregation;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.LogicalPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The keys and aggregates of one SELECT. Those that are written alike are computed once. */
final class Grouping {
    private final ColumnFactory factory;
    private final Set<Expression> keys = new LinkedHashSet<>();
    private final Map<Aggregation, Column> aggregates = new LinkedHashMap<>();
    /** Filled by {@link #plan}. A key that is a column of the input stays that column, so subqueries can read it. */
    private final Map<Expression, Column> keyColumns = new HashMap<>();

    Grouping(ColumnFactory factory) {
        this.factory = factory;
    }

    void addKey(Expression key) {
        keys.add(key);
    }

    boolean isKey(Expression expression) {
        return !keys.isEmpty() && keys.contains(expression);
    }

    Column add(Aggregation aggregation, String name) {
        return aggregates.computeIfAbsent(aggregation, added -> factory.create(name, added.type()));
    }

    boolean isAggregate(Column column) {
        return aggregates.containsValue(column);
    }

    boolean hasKeys() {
        return !keys.isEmpty();
    }

    boolean hasAggregates() {
        return !aggregates.isEmpty();
    }

    /** All that is computed from the rows before they are grouped. */
    List<Expression> inputs() {
        return Stream.concat(keys.stream(), aggregates.keySet().stream().flatMap(each -> each.inputs().stream()))
                .toList();
    }

    LogicalPlan plan(LogicalPlan input) {
        Projection projection = Projection.extending(input, factory);
        List<Column> columns = new ArrayList<>();
        for (Expression key : keys) {
            Column column = projection.columnOf(key);
            columns.add(column);
            // A literal stays one above the grouping too: some functions take nothing else.
            if (!(key instanceof Literal)) {
                keyColumns.put(key, column);
            }
        }
        List<AggregateCall> calls = aggregates.entrySet().stream()
                .map(entry -> entry.getKey().into(entry.getValue(), UnaryOperator.identity()))
                .toList();
        return new LogicalPlan.Aggregate(projection.plan(), List.copyOf(columns), calls);
    }

    /** The expression with each key in it replaced by the key's column. */
    Expression overGroups(Expression expression) {
        if (keyColumns.isEmpty()) {
            return expression;
        }
        Column key = keyColumns.get(expression);
        if (key != null) {
            return key;
        }
        List<Expression> children = new ArrayList<>(expression.children());
        children.replaceAll(this::overGroups);
        return children.isEmpty() ? expression : expression.withChildren(List.copyOf(children));
    }
}
