package dev.tenon.bind.query;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.sql.tree.GroupingElement;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds one SELECT with its ORDER BY. The plan has these nodes, from the bottom up, where the query needs them:
 *
 * <pre>
 * FROM, Filter (WHERE), Aggregate, Filter (HAVING), Window, Filter (QUALIFY), Distribute,
 * Project, Aggregate (DISTINCT), Sort, Project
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
    /** All that is computed after grouping, to be checked once it is known whether there is any. */
    private final List<Output> outputs = new ArrayList<>();

    private record Output(Expression value, NameResolver resolver, Position position) {}

    SelectBinder(OuterScope outerScope, QueryBody.Select select, BoundTable input) {
        this.select = select;
        this.input = input.plan();
        this.block = new QueryBlock(outerScope, input.scope());
        this.list = block.selectList();
        this.factory = outerScope.columns();
    }

    BoundQuery bind(List<SortItem> order) {
        block.windowBinder().define(select.windows());
        if (!groupingElements().stream().allMatch(GroupingElement.Keys.class::isInstance)) {
            block.grouping().expectSets();
        }
        select.items().forEach(item -> list.add(item, block.site(Clause.SELECT)));
        SqlExpression where = select.where();
        Expression filter =
                where == null ? Literal.TRUE : new ExpressionBinder(block.site(Clause.WHERE)).condition(where);
        bindItems();
        List<String> headings = list.headings(block.scope());
        bindGroupBy();
        Expression having = outputCondition(select.having(), Clause.HAVING);
        Expression qualify = outputCondition(select.qualify(), Clause.QUALIFY);
        List<Expression> spreadValues = select.distributeBy().stream()
                .map(term -> sortValue(term, headings))
                .toList();
        List<Expression> sortValues =
                order.stream().map(item -> sortValue(item.term(), headings)).toList();

        Grouping grouping = block.grouping();
        DeferredColumns deferred = block.deferred();
        LogicalPlan plan = deferred.filter(input, filter);
        if (isGrouped()) {
            plan = grouping.plan(deferred.attach(plan, grouping.inputs()));
            outputs.forEach(this::requireGrouped);
            deferred.rewrite(grouping::overGroups);
        }
        plan = deferred.filter(plan, grouping.overGroups(having));
        plan = block.windows().plan(plan, columnsRead(), grouping::overGroups, deferred);
        plan = deferred.filter(plan, grouping.overGroups(qualify));
        return new BoundQuery(finish(distributed(plan, spreadValues), headings, order, sortValues), headings);
    }

    private LogicalPlan distributed(LogicalPlan rows, List<Expression> by) {
        if (by.isEmpty()) {
            return rows;
        }
        List<Expression> values =
                by.stream().map(block.grouping()::itemOverGroups).toList();
        LogicalPlan attached = block.deferred().attach(rows, values);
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
                || block.grouping().hasKeys()
                || select.having() != null
                || block.grouping().hasAggregates();
    }

    private Set<Column> columnsRead() {
        return outputs.stream()
                .flatMap(output -> block.columnsBehind(output.value()).stream())
                .collect(Collectors.toSet());
    }

    private void bindItems() {
        for (int index = 0; index < list.size(); index++) {
            NameResolver resolver = block.site(Clause.SELECT).seeingItems(index);
            Expression value = list.item(index).bind(resolver);
            list.addValue(value);
            outputs.add(new Output(value, resolver, list.item(index).position()));
        }
    }

    /** What GROUP BY ALL groups by: an item that reads the rows and holds no aggregate or window function. */
    private boolean isPlainItem(Expression value) {
        Set<Column> read = block.columnsBehind(value);
        return read.stream().anyMatch(block.scope().columns()::contains)
                && read.stream()
                        .noneMatch(column -> block.grouping().isAggregate(column)
                                || block.windows().contains(column));
    }

    private void bindGroupBy() {
        if (select.groupByAll()) {
            list.values().stream().filter(this::isPlainItem).forEach(block.grouping()::addKey);
        }
        block.grouping().addSets(new KeySets(this::groupingKey, select.position()).of(groupingElements()));
    }

    private List<GroupingElement> groupingElements() {
        return Objects.requireNonNullElse(select.groupBy(), List.of());
    }

    private Expression groupingKey(SqlExpression key) {
        int item = groupedItem(key);
        Expression value = item < 0 ? new ExpressionBinder(block.site(Clause.GROUP_BY)).bind(key) : list.value(item);
        block.requireAllowed(value, Clause.GROUP_BY, key.position());
        if (!(key instanceof SqlExpression.ColumnName || key instanceof SqlExpression.NumberValue)) {
            block.grouping().noteSpelledOut(value);
        }
        return value;
    }

    /** The item of the select list that a term of GROUP BY stands for, or -1. A column comes before an alias. */
    private int groupedItem(SqlExpression term) {
        if (term instanceof SqlExpression.ColumnName name) {
            boolean alias =
                    name.qualifier().isEmpty() && block.scope().find(name).isEmpty();
            return alias ? list.indexOfAlias(name.column(), list.size()) : -1;
        }
        return itemByNumberOrText(term, Clause.GROUP_BY);
    }

    private int itemByNumberOrText(SqlExpression term, Clause clause) {
        if (!(term instanceof SqlExpression.NumberValue number)) {
            return list.indexOfTerm(term);
        }
        if (Constants.number(number.text()).value() instanceof Long ordinal && ordinal >= 1 && ordinal <= list.size()) {
            return ordinal.intValue() - 1;
        }
        throw BindErrors.invalid(
                "%s %s is not in the select list, which has %s"
                        .formatted(clause.label(), number.text(), BindErrors.count(list.size(), "column")),
                term.position());
    }

    private Expression outputCondition(@Nullable SqlExpression term, Clause clause) {
        if (term == null) {
            return Literal.TRUE;
        }
        Expression value = output(term, clause);
        return BindErrors.at(term.position(), () -> TypedExpressions.condition(value));
    }

    /** A bare name in ORDER BY is a column of the result before it is a column of a table. */
    private Expression sortValue(SqlExpression term, List<String> headings) {
        if (term instanceof SqlExpression.StringValue string) {
            throw BindErrors.invalid(
                    "ORDER BY a string has no effect; a column is written without single quotes", string.position());
        }
        int item = term instanceof SqlExpression.ColumnName name
                ? sortedItem(name, headings)
                : itemByNumberOrText(term, Clause.ORDER_BY);
        return item < 0 ? output(term, Clause.ORDER_BY) : list.value(item);
    }

    private int sortedItem(SqlExpression.ColumnName name, List<String> headings) {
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

    /** In {@code SELECT sum(x) AS x ... HAVING x > 0} the column cannot be meant, so the alias is. */
    private Expression output(SqlExpression term, Clause clause) {
        NameResolver resolver = block.site(clause);
        Expression value = new ExpressionBinder(resolver).bind(term);
        if (isGrouped() && block.ungroupedColumn(value).isPresent()) {
            resolver = block.site(clause).withAliasesFirst();
            value = new ExpressionBinder(resolver).bind(term);
        }
        outputs.add(new Output(value, resolver, term.position()));
        return value;
    }

    private void requireGrouped(Output output) {
        block.ungroupedColumn(output.value()).ifPresent(column -> {
            SqlExpression.ColumnName typed = output.resolver().references().get(column);
            throw new TenonException(
                    ErrorCode.INVALID_GROUPING,
                    "Column \"%s\" must be in GROUP BY or inside an aggregate such as any_value"
                            .formatted(typed == null ? column.name() : Name.dotted(typed.parts())),
                    typed == null ? output.position() : typed.position());
        });
    }

    /** The select list, DISTINCT and ORDER BY. What is only sorted by rides along as extra columns until the end. */
    private LogicalPlan finish(
            LogicalPlan rows, List<String> headings, List<SortItem> order, List<Expression> sortValues) {
        List<Expression> values = Lists.concat(list.values(), sortValues).stream()
                .map(block.grouping()::itemOverGroups)
                .toList();
        Projection projection = new Projection(block.deferred().attach(rows, values), factory);
        List<Column> result = IntStream.range(0, headings.size())
                .mapToObj(index -> projection.add(values.get(index), headings.get(index)))
                .toList();
        Map<Column, SortKey> keys = new LinkedHashMap<>();
        for (int i = 0; i < order.size(); i++) {
            SortItem item = order.get(i);
            if (select.distinct() && !followsFromItems(sortValues.get(i))) {
                throw BindErrors.invalid(
                        "With DISTINCT, ORDER BY can only use what is in the select list",
                        item.term().position());
            }
            Column column = projection.columnOf(values.get(headings.size() + i));
            keys.putIfAbsent(column, new SortKey(column, item.descending(), item.nullsFirst()));
        }
        LogicalPlan plan = projection.plan();
        if (select.distinct()) {
            plan = new LogicalAggregate(plan, plan.columns(), List.of());
        }
        if (!keys.isEmpty()) {
            plan = new LogicalSort(plan, List.copyOf(keys.values()));
        }
        Projection visible = new Projection(plan, factory);
        result.forEach(column -> visible.add(column, column.name()));
        return visible.plan();
    }

    /** Whether rows that DISTINCT takes for one also agree on this value. */
    private boolean followsFromItems(Expression value) {
        if (list.values().contains(value)) {
            return true;
        }
        return value instanceof Column column
                ? !block.owns(column)
                : Expressions.isDeterministic(value)
                        && value.children().stream().allMatch(this::followsFromItems);
    }
}
