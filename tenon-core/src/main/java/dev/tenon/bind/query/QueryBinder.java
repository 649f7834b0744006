package dev.tenon.bind.query;

import dev.tenon.error.Position;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.sql.ExpressionFormatter;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds a whole query: WITH, set operations and LIMIT. SELECT and VALUES have binders of their own. */
public final class QueryBinder {
    private final OuterScope outerScope;

    public QueryBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    /** A part of a set operation. */
    BoundQuery bind(QueryBody body) {
        return ordered(body, List.of());
    }

    /** What the body of the query can name. */
    OuterScope withItemsOf(Query query) {
        BindErrors.requireDistinct(
                query.with().stream().map(Query.NamedQuery::name).toList(), "WITH item");
        OuterScope inner = outerScope;
        for (Query.NamedQuery named : query.with()) {
            inner = inner.with(WithItem.of(named, inner));
        }
        return inner;
    }

    public BoundQuery bind(Query query) {
        BoundQuery rows = new QueryBinder(withItemsOf(query)).ordered(query.body(), query.order());
        long offset = rowCount(query.offset(), Clause.OFFSET, 0);
        long limit = rowCount(query.limit(), Clause.LIMIT, LogicalLimit.ALL);
        return offset == 0 && limit == LogicalLimit.ALL
                ? rows
                : new BoundQuery(new LogicalLimit(rows.plan(), offset, limit), rows.names());
    }

    /** The ORDER BY of a SELECT sees its tables; that of any other body sees only the result. */
    private BoundQuery ordered(QueryBody body, List<SortItem> order) {
        return body.accept(new QueryBody.Visitor<>() {
            @Override
            public BoundQuery visitSelect(QueryBody.Select select) {
                return select(select, order);
            }

            @Override
            public BoundQuery visitValues(QueryBody.Values values) {
                return sorted(new ValuesBinder(outerScope).bind(values), values, order);
            }

            @Override
            public BoundQuery visitSetOperation(QueryBody.SetOperation operation) {
                return sorted(setOperation(operation), operation, order);
            }

            @Override
            public BoundQuery visitQuery(Query query) {
                return sorted(bind(query), query, order);
            }
        });
    }

    private BoundQuery select(QueryBody.Select select, List<SortItem> order) {
        outerScope.context().sourceMap().note(select);
        return outerScope.context().hints().around(select, () -> {
            FromItem from = select.from();
            BoundTable input = from == null ? BoundTable.ONE_ROW : new FromBinder(outerScope).bind(from);
            return new SelectBinder(outerScope, select, input).bind(order);
        });
    }

    /** Sorts the bound {@code rows} of a body that is not a SELECT. */
    private BoundQuery sorted(BoundQuery rows, QueryBody body, List<SortItem> order) {
        if (order.isEmpty()) {
            return rows;
        }
        QueryBody.Select all = QueryBody.Select.all(null, body.position());
        List<SortItem> byResult =
                order.stream().map(item -> inResult(item, body, rows.names())).toList();
        return new SelectBinder(outerScope, all, BoundTable.of(rows, null, null)).bind(byResult);
    }

    /** After a set operation, {@code t.a} or {@code a + 1} means the column that its first SELECT writes the same way. */
    private static SortItem inResult(SortItem item, QueryBody body, List<String> names) {
        if (body instanceof QueryBody.SetOperation operation) {
            return inResult(item, operation.inputs().get(0), names);
        }
        SqlExpression term = item.term();
        boolean isDirect = term instanceof SqlExpression.Constant
                || (term instanceof SqlExpression.ColumnName name
                        && name.qualifier().isEmpty()
                        && names.stream().anyMatch(name.column()::matches));
        if (isDirect || !(body instanceof QueryBody.Select select)) {
            return item;
        }
        String text = ExpressionFormatter.of(term);
        // Past a star, the place of an item is not that of its column.
        for (int index = 0;
                index < select.items().size() && select.items().get(index) instanceof SelectItem.Single single;
                index++) {
            if (ExpressionFormatter.of(single.term()).equals(text)) {
                SqlExpression ordinal = new SqlExpression.NumberValue(Integer.toString(index + 1), term.position());
                return new SortItem(ordinal, item.descending(), item.nullsFirst());
            }
        }
        return item;
    }

    private BoundQuery setOperation(QueryBody.SetOperation operation) {
        List<BoundQuery> inputs = new ArrayList<>();
        for (QueryBody input : operation.inputs()) {
            inputs.add(bind(input));
        }
        if (operation.byName()) {
            alignByName(inputs, operation);
        }
        return combine(inputs, operation);
    }

    /** Applies the operation to these, which are its first inputs or all. */
    BoundQuery combine(List<BoundQuery> inputs, QueryBody.SetOperation operation) {
        List<String> names = inputs.get(0).names();
        List<Type> types = new ArrayList<>(inputs.get(0).types());
        for (int i = 1; i < inputs.size(); i++) {
            widen(
                    types,
                    inputs.get(i).types(),
                    operation,
                    operation.inputs().get(i).position());
        }
        ColumnFactory factory = outerScope.columns();
        boolean compares = !operation.all() || operation.operator() != QueryBody.SetOperator.UNION;
        List<Boolean> meetsUuid = IntStream.range(0, types.size())
                .mapToObj(position -> hasUuid(inputs, position))
                .toList();
        BiFunction<Expression, Integer, Expression> cast = (value, position) -> compares
                ? TypedExpressions.castToCompare(value, types.get(position), meetsUuid.get(position))
                : TypedExpressions.cast(value, types.get(position), false);
        List<LogicalPlan> plans = BindErrors.at(
                operation.position(),
                () -> inputs.stream()
                        .map(input -> input.castTo(types, cast, factory).plan())
                        .toList());
        List<Column> columns = IntStream.range(0, names.size())
                .mapToObj(i -> factory.create(names.get(i), types.get(i)))
                .toList();
        LogicalSetOperation.Kind kind = switch (operation.operator()) {
            case UNION -> LogicalSetOperation.Kind.UNION;
            case INTERSECT -> LogicalSetOperation.Kind.INTERSECT;
            case EXCEPT -> LogicalSetOperation.Kind.EXCEPT;
        };
        return new BoundQuery(new LogicalSetOperation(kind, operation.all(), plans, columns), names);
    }

    private static boolean hasUuid(List<BoundQuery> inputs, int position) {
        return inputs.stream()
                .anyMatch(input -> input.plan().columns().get(position).type().equals(Type.UUID));
    }

    /** Gives each input the columns of all, in the order of their first appearance. Those that it lacks are NULL. */
    private void alignByName(List<BoundQuery> inputs, QueryBody.SetOperation operation) {
        for (int i = 0; i < inputs.size(); i++) {
            Position position = operation.inputs().get(i).position();
            BindErrors.requireDistinct(
                    inputs.get(i).names().stream()
                            .map(name -> new Name(name, true, position))
                            .toList(),
                    "Column");
        }
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = inputs.stream()
                .flatMap(input -> input.names().stream())
                .filter(seen::add)
                .toList();
        inputs.replaceAll(input -> input.selecting(names, outerScope.columns()));
    }

    private static void widen(List<Type> types, List<Type> next, QueryBody.SetOperation operation, Position position) {
        if (next.size() != types.size()) {
            throw BindErrors.invalid(
                    "This side of %s has %s, and the first has %d"
                            .formatted(operation.operator(), BindErrors.count(next.size(), "column"), types.size()),
                    position);
        }
        for (int i = 0; i < types.size(); i++) {
            Type known = types.get(i);
            Type other = next.get(i);
            types.set(i, BindErrors.at(position, () -> TypedExpressions.commonType(known, other)));
        }
    }

    private long rowCount(@Nullable SqlExpression term, Clause clause, long absent) {
        if (term == null) {
            return absent;
        }
        Long count =
                (Long) Constants.evaluate(term, Type.BIGINT, clause, outerScope).value();
        if (count != null && count < 0) {
            throw BindErrors.invalid(clause.label() + " cannot be negative", term.position());
        }
        return count == null ? absent : count;
    }
}
