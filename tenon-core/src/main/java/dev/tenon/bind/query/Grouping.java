package dev.tenon.bind.query;

import dev.tenon.bind.query.Computation.Aggregation;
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

/** The keys and aggregates of one SELECT. Those that are written alike are computed once. */
final class Grouping {
    private final ColumnFactory factory;
    private final UnaryOperator<Expression> asWritten;
    private final Set<Expression> keys = new LinkedHashSet<>();

    /** The volatile keys that GROUP BY spells out, by their written form. Above the grouping, that form means the key. */
    private final Map<Expression, Expression> volatileKeys = new HashMap<>();

    private final Map<Aggregation, Column> aggregates = new LinkedHashMap<>();
    private final Map<List<Expression>, Indicator> indicators = new LinkedHashMap<>();

    /** The sets of keys, if GROUP BY has more than one. */
    private List<Set<Expression>> sets = List.of();

    private boolean mayHaveSets;
    /** Filled by {@link #plan}. A key that is a column of the input stays that column, so subqueries can read it. */
    private final Map<Expression, Column> keyColumns = new HashMap<>();

    /** A call of GROUPING. */
    private record Indicator(Column column, Position position) {}

    Grouping(ColumnFactory factory, UnaryOperator<Expression> asWritten) {
        this.factory = factory;
        this.asWritten = asWritten;
    }

    /** To be called before anything is bound, if GROUP BY has more than plain keys. */
    void expectSets() {
        mayHaveSets = true;
    }

    /** Whether a key may be NULL after the grouping where it was not before, and so becomes another column. */
    boolean mayHaveSets() {
        return mayHaveSets;
    }

    void addSets(List<Set<Expression>> added) {
        added.forEach(keys::addAll);
        sets = added.size() > 1 ? added : List.of();
    }

    /** The column of {@code GROUPING(arguments)}. No arguments stand for all keys. */
    Column addIndicator(List<Expression> arguments, String name, Position position) {
        return indicators
                .computeIfAbsent(arguments, added -> new Indicator(factory.create(name, Type.BIGINT), position))
                .column();
    }

    void addKey(Expression key) {
        keys.add(key);
    }

    /** Notes that GROUP BY gives this key as an expression, and not by a name or a position. */
    void noteSpelledOut(Expression key) {
        Expression written = asWritten.apply(key);
        if (!Expressions.isDeterministic(written)) {
            volatileKeys.putIfAbsent(written, key);
        }
    }

    boolean isKey(Expression expression) {
        return !keys.isEmpty() && keys.contains(asKey(expression));
    }

    /** The key that the expression is written like, or else the expression. */
    private Expression asKey(Expression expression) {
        return volatileKeys.isEmpty() || keys.contains(expression)
                ? expression
                : volatileKeys.getOrDefault(asWritten.apply(expression), expression);
    }

    Column add(Aggregation aggregation, String name) {
        return aggregates.computeIfAbsent(aggregation, added -> factory.create(name, added.type()));
    }

    boolean isAggregate(Column column) {
        return aggregates.containsValue(column)
                || indicators.values().stream().anyMatch(each -> each.column().equals(column));
    }

    boolean hasKeys() {
        return !keys.isEmpty();
    }

    boolean hasAggregates() {
        return !aggregates.isEmpty() || !indicators.isEmpty();
    }

    /** All that is computed from the rows before they are grouped. */
    List<Expression> inputs() {
        return Stream.concat(keys.stream(), aggregates.keySet().stream().flatMap(each -> each.inputs().stream()))
                .toList();
    }

    LogicalPlan plan(LogicalPlan input) {
        Projection projection = Projection.extending(input, factory);
        indicators.forEach(this::requireKeys);
        List<Column> columns = keys.stream().map(projection::columnOf).toList();
        List<AggregateCall> calls = aggregates.entrySet().stream()
                .map(entry -> entry.getKey().into(entry.getValue(), UnaryOperator.identity()))
                .toList();
        if (!sets.isEmpty()) {
            return planSets(projection, columns, calls);
        }
        keys.forEach(key -> keyColumns.put(key, projection.columnOf(key)));
        LogicalPlan grouped = new LogicalAggregate(projection.plan(), columns, calls);
        if (indicators.isEmpty()) {
            return grouped;
        }
        Stream<Assignment> zeros =
                indicators.values().stream().map(each -> new Assignment(each.column(), new Literal(Type.BIGINT, 0L)));
        return new LogicalProject(
                grouped,
                Stream.concat(grouped.columns().stream().map(Assignment::keep), zeros)
                        .toList());
    }

    private LogicalPlan planSets(Projection projection, List<Column> columns, List<AggregateCall> calls) {
        List<Set<Column>> columnSets = sets.stream()
                .map(set -> set.stream().map(projection::columnOf).collect(Collectors.toSet()))
                .toList();
        GroupingSets planner = new GroupingSets(columns, columnSets, factory);
        keys.forEach(key -> keyColumns.put(key, planner.addKey(projection.columnOf(key))));
        indicators.forEach((arguments, indicator) -> planner.addIndicator(
                indicator.column(),
                arguments.isEmpty()
                        ? columns
                        : arguments.stream()
                                .map(this::asKey)
                                .map(projection::columnOf)
                                .toList()));
        return planner.plan(projection.plan(), calls);
    }

    private void requireKeys(List<Expression> arguments, Indicator indicator) {
        if (keys.isEmpty() || !arguments.stream().allMatch(this::isKey)) {
            throw new TenonException(
                    ErrorCode.INVALID_GROUPING, "GROUPING takes only keys of GROUP BY", indicator.position());
        }
        if ((arguments.isEmpty() ? keys : arguments).size() >= Long.SIZE) {
            throw BindErrors.invalid("GROUPING takes at most 63 keys", indicator.position());
        }
    }

    /** As {@link #overGroups}, for a whole item of the select list: a constant that is a key is NULL in the sets without it. */
    Expression itemOverGroups(Expression item) {
        Column key = sets.isEmpty() ? null : keyColumns.get(item);
        return key != null ? key : overGroups(item);
    }

    /** The expression with each key in it replaced by the key's column. */
    Expression overGroups(Expression expression) {
        // A literal stays one above the grouping too: some functions take nothing else.
        if (keyColumns.isEmpty() || expression instanceof Literal) {
            return expression;
        }
        Column key = keyColumns.get(asKey(expression));
        if (key != null) {
            return key;
        }
        List<Expression> children = new ArrayList<>(expression.children());
        children.replaceAll(this::overGroups);
        return children.isEmpty() ? expression : expression.withChildren(List.copyOf(children));
    }
}
