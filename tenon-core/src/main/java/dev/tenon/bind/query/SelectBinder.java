package dev.tenon.bind.query;

import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ConstantBinder;
import dev.tenon.bind.expression.ExpressionBinder;
import dev.tenon.bind.expression.NameResolver;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.expression.QueryBlock;
import dev.tenon.bind.expression.SelectList;
import dev.tenon.bind.planner.AggregationPlanner;
import dev.tenon.bind.planner.SubqueryPlanner;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.Projection;
import dev.tenon.bind.scope.QueryOrder;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.sql.tree.GroupingElement;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds one SELECT with its ORDER BY. The plan has these nodes, from the bottom up, where the query needs them:
 *
 * <pre>
 * FROM, Filter (WHERE), Aggregate, Filter (HAVING), Window, Filter (QUALIFY), Unnest, Distribute,
 * Project, Aggregate (DISTINCT) or Window (DISTINCT ON), Sort, Project
 * </pre>
 *
 * Each subquery is joined in just below the first node that reads it.
 */
final class SelectBinder {
    private final QueryBody.Select select;
    private final LogicalPlan input;
    private final QueryBlock block;
    private final SelectList list;
    private final ColumnFactory factory;
    /**
     * The expressions that are evaluated after aggregation. They are validated once it is known whether the query
     * aggregates.
     */
    private final List<Output> outputs = new ArrayList<>();

    private record Output(Expression value, NameResolver resolver, Position position) {}

    SelectBinder(OuterScope outerScope, QueryBody.Select select, BoundTable input) {
        this.select = select;
        this.input = input.plan();
        this.block = new QueryBlock(outerScope, input.scope(), QueryOrder.of(input.plan()));
        this.list = block.selectList();
        this.factory = outerScope.columns();
    }

    BoundQuery bind(List<SortItem> written) {
        block.windowBinder().define(select.windows());
        if (!groupingElements().stream().allMatch(GroupingElement.Keys.class::isInstance)) {
            block.aggregation().expectSets();
        }
        select.items().forEach(item -> list.add(item, block.resolver(Clause.SELECT)));
        SqlExpression where = select.where();
        Expression filter =
                where == null ? Literal.TRUE : new ExpressionBinder(block.resolver(Clause.WHERE)).condition(where);
        bindItems();
        List<String> headings = list.headings(block.scope());
        bindGroupBy();
        Expression having = outputCondition(select.having(), Clause.HAVING);
        Expression qualify = outputCondition(select.qualify(), Clause.QUALIFY);
        List<Expression> distributeValues = select.distributeBy().stream()
                .map(expression -> sortValue(expression, headings))
                .toList();
        List<Expression> distinctValues = Lists.map(select.distinctOn(), expression -> sortValue(expression, headings));
        List<SortItem> order = withAllExpanded(written);
        List<Expression> sortValues = order.stream()
                .map(item -> sortValue(item.expression(), headings))
                .toList();

        AggregationPlanner aggregation = block.aggregation();
        SubqueryPlanner subqueries = block.subqueries();
        LogicalPlan plan = subqueries.filter(block.withUsedOrder(input), filter);
        if (isGrouped()) {
            plan = block.unnests()
                    .attach(plan, aggregation.inputs(), block::transitiveColumns, UnaryOperator.identity(), subqueries);
            plan = aggregation.plan(subqueries.attach(plan, aggregation.inputs()));
            outputs.forEach(this::requireGrouped);
            subqueries.rewrite(aggregation::rewrite);
        }
        plan = subqueries.filter(plan, aggregation.rewrite(having));
        plan = block.windows().plan(plan, columnsRead(), aggregation::rewrite, subqueries);
        plan = subqueries.filter(plan, aggregation.rewrite(qualify));
        plan = block.unnests()
                .attach(
                        plan,
                        Lists.map(outputs, Output::value),
                        block::transitiveColumns,
                        aggregation::rewrite,
                        subqueries);
        return new BoundQuery(
                finish(distributed(plan, distributeValues), headings, order, sortValues, distinctValues), headings);
    }

    private List<SortItem> withAllExpanded(List<SortItem> order) {
        if (order.size() != 1 || !(order.get(0).expression() instanceof SqlExpression.AllColumns all)) {
            return order;
        }
        return IntStream.rangeClosed(1, list.size())
                .mapToObj(number -> new SortItem(
                        new SqlExpression.NumberLiteral(Integer.toString(number), all.position()),
                        order.get(0).descending(),
                        order.get(0).nullsFirst()))
                .toList();
    }

    private LogicalPlan distributed(LogicalPlan rows, List<Expression> by) {
        if (by.isEmpty()) {
            return rows;
        }
        List<Expression> values =
                by.stream().map(block.aggregation()::rewriteItem).toList();
        LogicalPlan attached = block.subqueries().attach(rows, values);
        List<Assignment> keys = values.stream()
                .distinct()
                .map(value ->
                        value instanceof Column column && attached.columns().contains(column)
                                ? Assignment.keep(column)
                                : new Assignment(factory.create("key", value.type()), value))
                .toList();
        List<Assignment> all = Stream.concat(
                        attached.columns().stream().map(Assignment::keep),
                        keys.stream().filter(Assignment::isNew))
                .toList();
        return new LogicalDistribute(
                new LogicalProject(attached, all),
                keys.stream().map(Assignment::column).toList());
    }

    private boolean isGrouped() {
        return select.groupBy() != null
                || block.aggregation().hasKeys()
                || select.having() != null
                || block.aggregation().hasAggregates();
    }

    private Set<Column> columnsRead() {
        return outputs.stream()
                .flatMap(output -> block.transitiveColumns(output.value()).stream())
                .collect(Collectors.toSet());
    }

    private void bindItems() {
        for (int index = 0; index < list.size(); index++) {
            NameResolver resolver = block.resolver(Clause.SELECT).withVisibleItems(index);
            Expression value = list.item(index).bind(resolver);
            list.addValue(value);
            outputs.add(new Output(value, resolver, list.item(index).position()));
        }
    }

    /** Whether GROUP BY ALL groups by this item: it reads an input column, and has no aggregate or window function. */
    private boolean isPlainItem(Expression value) {
        Set<Column> read = block.transitiveColumns(value);
        return read.stream()
                        .anyMatch(column -> block.scope().columns().contains(column)
                                || block.unnests().contains(column))
                && read.stream()
                        .noneMatch(column -> block.aggregation().isAggregate(column)
                                || block.windows().contains(column));
    }

    private void bindGroupBy() {
        if (select.groupByAll()) {
            list.values().stream().filter(this::isPlainItem).forEach(block.aggregation()::addKey);
        }
        block.aggregation()
                .addSets(new GroupingSetExpander(this::groupingKey, select.position()).of(groupingElements()));
    }

    private List<GroupingElement> groupingElements() {
        return Objects.requireNonNullElse(select.groupBy(), List.of());
    }

    private Expression groupingKey(SqlExpression key) {
        int item = groupedItem(key);
        Expression value =
                item < 0 ? new ExpressionBinder(block.resolver(Clause.GROUP_BY)).bind(key) : list.value(item);
        block.requireAllowed(value, Clause.GROUP_BY, key.position());
        if (!(key instanceof SqlExpression.ColumnReference || key instanceof SqlExpression.NumberLiteral)) {
            block.aggregation().markExplicitKey(value);
        }
        return value;
    }

    /**
     * The index of the select item that a GROUP BY expression refers to, or -1. A column takes precedence over an
     * alias.
     */
    private int groupedItem(SqlExpression expression) {
        if (expression instanceof SqlExpression.ColumnReference name) {
            boolean alias =
                    name.qualifier().isEmpty() && block.scope().find(name).isEmpty();
            return alias ? list.indexOfAlias(name.column(), list.size()) : -1;
        }
        return itemByNumberOrText(expression, Clause.GROUP_BY);
    }

    private int itemByNumberOrText(SqlExpression expression, Clause clause) {
        if (!(expression instanceof SqlExpression.NumberLiteral number)) {
            return list.indexOfExpression(expression);
        }
        if (ConstantBinder.number(number.text()).value() instanceof Long ordinal
                && ordinal >= 1
                && ordinal <= list.size()) {
            return ordinal.intValue() - 1;
        }
        throw BindErrors.invalid(
                "%s %s is not in the select list, which has %s"
                        .formatted(clause.label(), number.text(), BindErrors.count(list.size(), "column")),
                expression.position());
    }

    private Expression outputCondition(@Nullable SqlExpression expression, Clause clause) {
        if (expression == null) {
            return Literal.TRUE;
        }
        Expression value = output(expression, clause);
        return BindErrors.at(expression.position(), () -> TypedExpressions.condition(value));
    }

    /** Binds an ORDER BY expression. An unqualified name resolves to an output column before an input column. */
    private Expression sortValue(SqlExpression expression, List<String> headings) {
        if (expression instanceof SqlExpression.StringLiteral string) {
            throw BindErrors.invalid(
                    "ORDER BY a string has no effect; a column is written without single quotes", string.position());
        }
        int item = expression instanceof SqlExpression.ColumnReference name
                ? sortedItem(name, headings)
                : itemByNumberOrText(expression, Clause.ORDER_BY);
        return item < 0 ? output(expression, Clause.ORDER_BY) : list.value(item);
    }

    private int sortedItem(SqlExpression.ColumnReference name, List<String> headings) {
        if (!name.qualifier().isEmpty()) {
            return -1;
        }
        int aliased = list.indexOfAlias(name.column(), list.size());
        if (aliased >= 0) {
            return aliased;
        }
        List<Integer> named = IntStream.range(0, headings.size())
                .filter(index -> name.column().matches(headings.get(index)))
                .boxed()
                .toList();
        return named.stream().map(list::value).distinct().count() == 1 ? named.get(0) : -1;
    }

    /**
     * Binds an expression that is evaluated after aggregation. In {@code SELECT sum(x) AS x ... HAVING x > 0} the
     * column is not grouped, so the name resolves to the alias.
     */
    private Expression output(SqlExpression expression, Clause clause) {
        NameResolver resolver = block.resolver(clause);
        Expression value = new ExpressionBinder(resolver).bind(expression);
        if (isGrouped() && block.ungroupedColumn(value).isPresent()) {
            resolver = block.resolver(clause).withAliasesFirst();
            value = new ExpressionBinder(resolver).bind(expression);
        }
        outputs.add(new Output(value, resolver, expression.position()));
        return value;
    }

    private void requireGrouped(Output output) {
        block.ungroupedColumn(output.value()).ifPresent(column -> {
            SqlExpression.ColumnReference reference =
                    output.resolver().references().get(column);
            throw new TenonException(
                    ErrorCode.INVALID_GROUPING,
                    "Column \"%s\" must be in GROUP BY or inside an aggregate such as any_value"
                            .formatted(reference == null ? column.name() : Name.dotted(reference.parts())),
                    reference == null ? output.position() : reference.position());
        });
    }

    /**
     * Plans the select list, DISTINCT and ORDER BY. Sort keys that are not selected are extra columns, which a final
     * projection drops.
     */
    private LogicalPlan finish(
            LogicalPlan rows,
            List<String> headings,
            List<SortItem> order,
            List<Expression> sortValues,
            List<Expression> distinctValues) {
        List<Expression> values = Lists.concat(list.values(), Lists.concat(sortValues, distinctValues)).stream()
                .map(block.aggregation()::rewriteItem)
                .toList();
        Projection projection = new Projection(block.subqueries().attach(rows, values), factory);
        List<Column> result = IntStream.range(0, headings.size())
                .mapToObj(index -> projection.add(values.get(index), headings.get(index)))
                .toList();
        Map<Column, SortKey> keys = new LinkedHashMap<>();
        for (int i = 0; i < order.size(); i++) {
            SortItem item = order.get(i);
            if (select.distinct() && !isDeterminedByItems(sortValues.get(i))) {
                throw BindErrors.invalid(
                        "With DISTINCT, ORDER BY can only use what is in the select list",
                        item.expression().position());
            }
            Column column = projection.columnOf(values.get(headings.size() + i));
            keys.putIfAbsent(column, new SortKey(column, item.descending(), item.nullsFirst()));
        }
        List<Column> distinctOn = values.stream()
                .skip(headings.size() + (long) order.size())
                .map(projection::columnOf)
                .distinct()
                .toList();
        LogicalPlan plan = projection.plan();
        if (!distinctOn.isEmpty()) {
            plan = firstOfEach(
                    plan,
                    distinctOn,
                    Lists.filter(List.copyOf(keys.values()), key -> !distinctOn.contains(key.column())));
        } else if (select.distinct()) {
            plan = new LogicalAggregate(plan, plan.columns(), List.of());
        }
        if (!keys.isEmpty()) {
            plan = new LogicalSort(plan, List.copyOf(keys.values()));
        }
        Projection visible = new Projection(plan, factory);
        result.forEach(column -> visible.add(column, column.name()));
        return visible.plan();
    }

    private LogicalPlan firstOfEach(LogicalPlan rows, List<Column> partition, List<SortKey> order) {
        Column number = factory.create("row_number", Type.BIGINT);
        return new LogicalFilter(
                LogicalWindow.numbering(rows, partition, order, number),
                new Comparison(Comparison.Operator.EQUAL, number, new Literal(Type.BIGINT, 1L)));
    }

    /** Whether the select items determine this value, so that it can be a sort key under DISTINCT. */
    private boolean isDeterminedByItems(Expression value) {
        if (list.values().contains(value)) {
            return true;
        }
        return value instanceof Column column
                ? !block.owns(column)
                : Expressions.isDeterministic(value)
                        && value.children().stream().allMatch(this::isDeterminedByItems);
    }
}
