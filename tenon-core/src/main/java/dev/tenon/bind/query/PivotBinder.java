package dev.tenon.bind.query;

import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ExpressionBinder;
import dev.tenon.bind.expression.NameResolver;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.expression.QueryBlock;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.Scope;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.function.ValueText;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.sql.ExpressionFormatter;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.GroupingElement;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Binds PIVOT as a grouping with a filtered aggregate for each column.
 *
 * <pre>PIVOT sale ON season USING sum(amount)   =&gt;   SELECT shop, sum(amount) FILTER (season = 'q1') AS q1, ... GROUP BY shop</pre>
 */
record PivotBinder(OuterScope outerScope, BoundTable input) {
    /** Each row is tested for every column. */
    private static final int MAX_COLUMNS = 10_000;

    /** The rows that go into one column, and the start of its name. */
    private record Cell(List<String> names, List<SqlExpression> conditions) {}

    BoundTable bind(FromItem.Pivot pivot) {
        Position position = pivot.position();
        List<Cell> cells = List.of(new Cell(List.of(), List.of()));
        for (FromItem.PivotKey key : pivot.keys()) {
            List<SelectItem.Single> values = key.values().isEmpty() ? valuesOf(key) : key.values();
            if ((long) cells.size() * values.size() * pivot.aggregates().size() > MAX_COLUMNS) {
                throw new TenonException(
                        ErrorCode.LIMIT_EXCEEDED, "PIVOT cannot make more than " + MAX_COLUMNS + " columns", position);
            }
            cells = cells.stream()
                    .flatMap(cell -> values.stream()
                            .map(value -> new Cell(
                                    Lists.concat(cell.names(), List.of(nameOf(value))),
                                    Lists.concat(
                                            cell.conditions(),
                                            List.of(new SqlExpression.Comparison(
                                                    Comparison.Operator.NOT_DISTINCT,
                                                    key.key(),
                                                    value.expression(),
                                                    position))))))
                    .toList();
        }
        List<SqlExpression> groups = pivot.groupBy() == null ? unusedColumns(pivot) : pivot.groupBy();
        List<SelectItem> items = new ArrayList<>(Lists.map(groups, group -> new SelectItem.Single(group, null)));
        for (Cell cell : cells) {
            for (SelectItem.Single aggregate : pivot.aggregates()) {
                boolean isNamed = aggregate.alias() != null
                        || pivot.aggregates().size() > 1
                        || cell.names().isEmpty();
                String name = String.join(
                        "_", isNamed ? Lists.concat(cell.names(), List.of(nameOf(aggregate))) : cell.names());
                items.add(new SelectItem.Single(
                        filtered(aggregate.expression(), cell.conditions()), new Name(name, true, position)));
            }
        }
        if (items.isEmpty()) {
            throw BindErrors.invalid("This PIVOT has no values to make columns of", position);
        }
        QueryBody.Select select = new QueryBody.Select(
                items,
                null,
                groups.isEmpty() ? null : Lists.map(groups, group -> new GroupingElement.Keys(List.of(group))),
                position);
        return BoundTable.of(
                new SelectBinder(outerScope, select, input).bind(List.of()).withDistinctNames(), null, null);
    }

    static String nameOf(SelectItem.Single item) {
        if (item.alias() != null) {
            return item.alias().text();
        } else if (item.expression() instanceof SqlExpression.Row row) {
            return row.fields().stream()
                    .map(field -> nameOf(new SelectItem.Single(field, null)))
                    .collect(Collectors.joining("_"));
        } else if (item.expression() instanceof SqlExpression.ColumnReference column) {
            return column.column().text();
        } else if (item.expression() instanceof SqlExpression.TypedLiteral literal) {
            return literal.text();
        }
        return item.expression() instanceof SqlExpression.StringLiteral text
                ? text.value()
                : ExpressionFormatter.of(item.expression());
    }

    /** Runs a query for the distinct values of a key, in order. NULL gets a column only if IN names it. */
    private List<SelectItem.Single> valuesOf(FromItem.PivotKey key) {
        Position position = key.key().position();
        LogicalPlan rows = key.query() != null
                ? new QueryBinder(outerScope).bind(key.query()).plan()
                : new SelectBinder(
                                outerScope,
                                new QueryBody.Select(List.of(new SelectItem.Single(key.key(), null)), null, position),
                                input)
                        .bind(List.of())
                        .plan();
        if (rows.columns().size() != 1 || !LogicalPlans.freeColumns(rows).isEmpty()) {
            throw BindErrors.invalid(
                    "The values of this key must be one column that reads no outer query; or list them with IN",
                    position);
        }
        Column value = rows.columns().get(0);
        LogicalPlan distinct = new LogicalLimit(
                new LogicalSort(
                        new LogicalAggregate(rows, List.of(value), List.of()),
                        List.of(new SortKey(value, false, false))),
                0,
                MAX_COLUMNS + 1);
        List<SelectItem.Single> values = new ArrayList<>();
        for (Batch batch : outerScope
                .context()
                .services()
                .fetch(outerScope.analysis().ctes().wrap(distinct))) {
            for (int row = 0; row < batch.size(); row++) {
                Object found = Vectors.get(value.type(), batch.column(0), row);
                if (found == null && key.query() == null) {
                    continue;
                }
                String text = found == null
                        ? "NULL"
                        : ValueText.format(
                                value.type(),
                                found,
                                outerScope.context().environment().timeZone());
                values.add(new SelectItem.Single(
                        found == null
                                ? new SqlExpression.NullLiteral(position)
                                : new SqlExpression.TypedLiteral(value.type(), text, position),
                        new Name(text, true, position)));
            }
        }
        return values;
    }

    private List<SqlExpression> unusedColumns(FromItem.Pivot pivot) {
        NameResolver resolver = new QueryBlock(outerScope, input.scope()).resolver(Clause.SELECT);
        new ExpressionBinder(resolver)
                .bindAll(Lists.concat(
                        Lists.map(pivot.keys(), FromItem.PivotKey::key),
                        Lists.map(pivot.aggregates(), SelectItem.Single::expression)));
        List<Scope.Entry> used = Lists.filter(
                input.scope().entries(), entry -> resolver.references().containsKey(entry.column()));
        return input.scope().star(List.of()).stream()
                .filter(entry -> used.stream()
                        .noneMatch(other -> other.column().equals(entry.column()) || other.isWithin(entry)))
                .map(entry -> referenceTo(entry, pivot.position()))
                .toList();
    }

    static SqlExpression referenceTo(Scope.Entry entry, Position position) {
        return new SqlExpression.ColumnReference(Stream.of(entry.table(), entry.name())
                .filter(Objects::nonNull)
                .map(part -> new Name(part, true, position))
                .toList());
    }

    /** Adds the conditions to each aggregate in the expression. */
    private SqlExpression filtered(SqlExpression value, List<SqlExpression> conditions) {
        if (value instanceof SqlExpression.Cast cast) {
            return new SqlExpression.Cast(
                    filtered(cast.operand(), conditions), cast.type(), cast.orNull(), cast.position());
        } else if (value instanceof SqlExpression.OperatorCall operation) {
            return new SqlExpression.OperatorCall(
                    operation.function(),
                    Lists.map(operation.operands(), operand -> filtered(operand, conditions)),
                    operation.position());
        } else if (value instanceof SqlExpression.Constant || conditions.isEmpty()) {
            return value;
        } else if (!(value instanceof SqlExpression.FunctionCall call)) {
            throw BindErrors.invalid(
                    "PIVOT takes aggregates, alone or within functions, casts and arithmetic", value.position());
        } else if (outerScope
                .context()
                .functions()
                .scalarNames()
                .contains(call.name().lowerCase())) {
            return new SqlExpression.FunctionCall(
                    call.name().text(),
                    Lists.map(call.arguments(), argument -> filtered(argument, conditions)),
                    call.position());
        } else {
            List<SqlExpression> all = Stream.concat(conditions.stream(), Stream.ofNullable(call.filter()))
                    .toList();
            SqlExpression filter = all.size() == 1 ? all.get(0) : new SqlExpression.Conjunction(all, call.position());
            return new SqlExpression.FunctionCall(
                    call.name(),
                    call.arguments(),
                    call.order(),
                    call.star(),
                    call.distinct(),
                    call.ignoreNulls(),
                    filter,
                    call.window());
        }
    }
}
