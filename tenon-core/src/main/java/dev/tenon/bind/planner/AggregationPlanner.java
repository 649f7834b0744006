package dev.tenon.bind.planner;

import dev.tenon.bind.planner.BoundCall.Aggregate;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.Projection;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Collects the grouping keys and aggregate calls of one SELECT, and plans its aggregation. Equal keys or calls are
 * computed once.
 */
public final class AggregationPlanner {
    private final ColumnFactory factory;
    private final UnaryOperator<Expression> withoutCallIds;
    private final Set<Expression> keys = new LinkedHashSet<>();

    /**
     * The volatile keys that GROUP BY writes out, by their form without call ids. Above the aggregation, an expression
     * of that form refers to the key.
     */
    private final Map<Expression, Expression> volatileKeys = new HashMap<>();

    private final Map<Aggregate, Column> aggregates = new LinkedHashMap<>();
    private final Map<List<Expression>, GroupingCall> groupingCalls = new LinkedHashMap<>();

    /** The grouping sets, if there is more than one. */
    private List<Set<Expression>> sets = List.of();

    private boolean mayHaveSets;
    /**
     * The output column of each key, filled by {@link #plan}. A key that is an input column keeps its identity, so that
     * subqueries can reference it.
     */
    private final Map<Expression, Column> keyColumns = new HashMap<>();

    /** A call of GROUPING. */
    private record GroupingCall(Column column, Position position) {}

    public AggregationPlanner(ColumnFactory factory, UnaryOperator<Expression> withoutCallIds) {
        this.factory = factory;
        this.withoutCallIds = withoutCallIds;
    }

    /** Must be called before any expression is bound, if GROUP BY has ROLLUP, CUBE or GROUPING SETS. */
    public void expectSets() {
        mayHaveSets = true;
    }

    /** Whether grouping sets may turn a key into NULL, in which case its output is a new column. */
    public boolean mayHaveSets() {
        return mayHaveSets;
    }

    public void addSets(List<Set<Expression>> added) {
        added.forEach(keys::addAll);
        sets = added.size() > 1 ? added : List.of();
    }

    /** The placeholder column of {@code GROUPING(arguments)}. No arguments means all keys. */
    public Column addGroupingCall(List<Expression> arguments, String name, Position position) {
        return groupingCalls
                .computeIfAbsent(arguments, added -> new GroupingCall(factory.create(name, Type.BIGINT), position))
                .column();
    }

    public void addKey(Expression key) {
        keys.add(key);
    }

    /** Records that GROUP BY gives this key as an expression, and not by a name or an ordinal. */
    public void markExplicitKey(Expression key) {
        Expression normalized = withoutCallIds.apply(key);
        if (!Expressions.isDeterministic(normalized)) {
            volatileKeys.putIfAbsent(normalized, key);
        }
    }

    public boolean isKey(Expression expression) {
        return !keys.isEmpty() && keys.contains(asKey(expression));
    }

    /** The volatile key that is written like the expression, or else the expression itself. */
    private Expression asKey(Expression expression) {
        return volatileKeys.isEmpty() || keys.contains(expression)
                ? expression
                : volatileKeys.getOrDefault(withoutCallIds.apply(expression), expression);
    }

    public Column add(Aggregate aggregation, String name) {
        return aggregates.computeIfAbsent(aggregation, added -> factory.create(name, added.type()));
    }

    public boolean isAggregate(Column column) {
        return aggregates.containsValue(column)
                || groupingCalls.values().stream()
                        .anyMatch(each -> each.column().equals(column));
    }

    public boolean hasKeys() {
        return !keys.isEmpty();
    }

    public boolean hasAggregates() {
        return !aggregates.isEmpty() || !groupingCalls.isEmpty();
    }

    /** The expressions that are evaluated on the input rows: keys, arguments and filters. */
    public List<Expression> inputs() {
        return Stream.concat(keys.stream(), aggregates.keySet().stream().flatMap(each -> each.inputs().stream()))
                .toList();
    }

    public LogicalPlan plan(LogicalPlan input) {
        Projection projection = Projection.extending(input, factory);
        groupingCalls.forEach(this::requireKeys);
        List<Column> columns = keys.stream().map(projection::columnOf).toList();
        List<AggregateCall> calls = aggregates.entrySet().stream()
                .map(entry -> entry.getKey().toAggregateCall(entry.getValue(), UnaryOperator.identity()))
                .toList();
        if (!sets.isEmpty()) {
            return planSets(projection, columns, calls);
        }
        keys.forEach(key -> keyColumns.put(key, projection.columnOf(key)));
        LogicalPlan grouped = new LogicalAggregate(projection.plan(), columns, calls);
        if (groupingCalls.isEmpty()) {
            return grouped;
        }
        Stream<Assignment> zeros = groupingCalls.values().stream()
                .map(each -> new Assignment(each.column(), new Literal(Type.BIGINT, 0L)));
        return new LogicalProject(
                grouped,
                Stream.concat(grouped.columns().stream().map(Assignment::keep), zeros)
                        .toList());
    }

    private LogicalPlan planSets(Projection projection, List<Column> columns, List<AggregateCall> calls) {
        List<Set<Column>> columnSets = sets.stream()
                .map(set -> set.stream().map(projection::columnOf).collect(Collectors.toSet()))
                .toList();
        GroupingSetsPlanner planner = new GroupingSetsPlanner(columns, columnSets, factory);
        keys.forEach(key -> keyColumns.put(key, planner.addKey(projection.columnOf(key))));
        groupingCalls.forEach((arguments, groupingCall) -> planner.addGroupingCall(
                groupingCall.column(),
                arguments.isEmpty()
                        ? columns
                        : arguments.stream()
                                .map(this::asKey)
                                .map(projection::columnOf)
                                .toList()));
        return planner.plan(projection.plan(), calls);
    }

    private void requireKeys(List<Expression> arguments, GroupingCall groupingCall) {
        if (keys.isEmpty() || !arguments.stream().allMatch(this::isKey)) {
            throw new TenonException(
                    ErrorCode.INVALID_GROUPING, "GROUPING takes only keys of GROUP BY", groupingCall.position());
        }
        if ((arguments.isEmpty() ? keys : arguments).size() >= Long.SIZE) {
            throw BindErrors.invalid("GROUPING takes at most 63 keys", groupingCall.position());
        }
    }

    /** As {@link #rewrite}, for a whole select item: even a constant key is NULL in the grouping sets that lack it. */
    public Expression rewriteItem(Expression item) {
        Column key = sets.isEmpty() ? null : keyColumns.get(item);
        return key != null ? key : rewrite(item);
    }

    /** Rewrites an expression for use above the aggregation, by replacing each grouping key with its output column. */
    public Expression rewrite(Expression expression) {
        // A literal stays a literal above the aggregation, since some functions require one.
        if (keyColumns.isEmpty() || expression instanceof Literal) {
            return expression;
        }
        Column key = keyColumns.get(asKey(expression));
        if (key != null) {
            return key;
        }
        List<Expression> children = new ArrayList<>(expression.children());
        children.replaceAll(this::rewrite);
        return children.isEmpty() ? expression : expression.withChildren(List.copyOf(children));
    }
}
