package dev.tenon.bind.query;

import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ConstantBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.sql.ExpressionFormatter;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SelectItem;
import dev.tenon.sql.tree.SortItem;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a query: its WITH, ORDER BY, OFFSET and LIMIT. Each kind of body has a binder of its own. */
public final class QueryBinder {
    private final OuterScope outerScope;

    public QueryBinder(OuterScope outerScope) {
        this.outerScope = outerScope;
    }

    /** Binds an input of a set operation. */
    BoundQuery bind(QueryBody body) {
        return bindOrdered(body, List.of());
    }

    /** Binds the query's CTEs, and returns the scope in which its body sees them. */
    OuterScope withCtesOf(Query query) {
        BindErrors.requireDistinct(
                query.with().stream().map(Query.NamedQuery::name).toList(), "WITH item");
        OuterScope inner = outerScope;
        for (Query.NamedQuery named : query.with()) {
            inner = inner.withCte(CteBinder.bind(named, inner));
        }
        return inner;
    }

    public BoundQuery bind(Query query) {
        BoundQuery rows = new QueryBinder(withCtesOf(query)).bindOrdered(query.body(), query.order());
        long offset = rowCount(query.offset(), Clause.OFFSET, 0);
        long limit = rowCount(query.limit(), Clause.LIMIT, LogicalLimit.ALL);
        return offset == 0 && limit == LogicalLimit.ALL
                ? rows
                : new BoundQuery(new LogicalLimit(rows.plan(), offset, limit), rows.names());
    }

    /** The ORDER BY of a SELECT sees its tables; that of any other body sees only the result. */
    private BoundQuery bindOrdered(QueryBody body, List<SortItem> order) {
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
                return sorted(new SetOperationBinder(outerScope).bind(operation), operation, order);
            }

            @Override
            public BoundQuery visitQuery(Query query) {
                return sorted(bind(query), query, order);
            }
        });
    }

    private BoundQuery select(QueryBody.Select select, List<SortItem> order) {
        outerScope.analysis().sourceMap().note(select);
        return outerScope.analysis().hints().bindWithHints(select, () -> {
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
        List<SortItem> byResult = order.stream()
                .map(item -> resolveInResult(item, body, rows.names()))
                .toList();
        return new SelectBinder(outerScope, all, BoundTable.of(rows, null, null)).bind(byResult);
    }

    /**
     * In the ORDER BY of a set operation, {@code t.a} or {@code a + 1} refers to the output column that the first
     * SELECT writes the same way.
     */
    private static SortItem resolveInResult(SortItem item, QueryBody body, List<String> names) {
        if (body instanceof QueryBody.SetOperation operation) {
            return resolveInResult(item, operation.inputs().get(0), names);
        }
        SqlExpression expression = item.expression();
        boolean isDirect = expression instanceof SqlExpression.Constant
                || (expression instanceof SqlExpression.ColumnReference name
                        && name.qualifier().isEmpty()
                        && names.stream().anyMatch(name.column()::matches));
        if (isDirect || !(body instanceof QueryBody.Select select)) {
            return item;
        }
        String text = ExpressionFormatter.of(expression);
        // After a star, the index of an item is no longer that of its column.
        for (int index = 0;
                index < select.items().size() && select.items().get(index) instanceof SelectItem.Single single;
                index++) {
            if (ExpressionFormatter.of(single.expression()).equals(text)) {
                SqlExpression ordinal =
                        new SqlExpression.NumberLiteral(Integer.toString(index + 1), expression.position());
                return new SortItem(ordinal, item.descending(), item.nullsFirst());
            }
        }
        return item;
    }

    private long rowCount(@Nullable SqlExpression expression, Clause clause, long absent) {
        if (expression == null) {
            return absent;
        }
        Long count = (Long) ConstantBinder.evaluate(expression, Type.BIGINT, clause, outerScope)
                .value();
        if (count != null && count < 0) {
            throw BindErrors.invalid(clause.label() + " cannot be negative", expression.position());
        }
        return count == null ? absent : count;
    }
}
