package dev.tenon.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.QueryBody;
import dev.tenon.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Maps the syntax nodes of one query to what the binder made of them, for ADVISE. Nodes are compared by identity, and
 * listed innermost first.
 */
public final class SourceMap {
    /** A map that records nothing, for statements that are not analyzed. */
    public static final SourceMap DISABLED = new SourceMap(false);

    private final boolean kept;
    private final List<SqlExpression> expressions = new ArrayList<>();
    private final List<FromItem> items = new ArrayList<>();
    private final List<QueryBody.Select> selects = new ArrayList<>();
    private final IdentityHashMap<SqlExpression, Expression> values = new IdentityHashMap<>();
    private final IdentityHashMap<FromItem, Rows> tables = new IdentityHashMap<>();
    private final IdentityHashMap<SqlExpression.Subquery, LogicalPlan> subqueries = new IdentityHashMap<>();

    /** The plan of a FROM item, with the columns that {@code *} expands to and their names. */
    public record Rows(LogicalPlan plan, List<String> names, List<Column> columns) {}

    public SourceMap() {
        this(true);
    }

    private SourceMap(boolean kept) {
        this.kept = kept;
    }

    public Expression note(SqlExpression expression, Expression value) {
        if (kept && values.putIfAbsent(expression, value) == null) {
            expressions.add(expression);
        }
        return value;
    }

    public void note(FromItem item, Supplier<Rows> rows) {
        if (kept && tables.putIfAbsent(item, rows.get()) == null) {
            items.add(item);
        }
    }

    /** The plan must include the WITH definitions that it reads. */
    public void note(SqlExpression.Subquery subquery, Supplier<LogicalPlan> plan) {
        if (kept) {
            subqueries.putIfAbsent(subquery, plan.get());
        }
    }

    public void note(QueryBody.Select select) {
        if (kept) {
            selects.add(select);
        }
    }

    public List<SqlExpression> expressions() {
        return expressions;
    }

    public List<FromItem> items() {
        return items;
    }

    public List<QueryBody.Select> selects() {
        return selects;
    }

    /**
     * The bound expression, before any implicit cast. Empty for a row or a subquery that is an operand of a comparison.
     */
    public Optional<Expression> valueOf(SqlExpression expression) {
        return Optional.ofNullable(values.get(expression));
    }

    public Rows rowsOf(FromItem item) {
        return requireNonNull(tables.get(item));
    }

    public LogicalPlan planOf(SqlExpression.Subquery subquery) {
        return requireNonNull(subqueries.get(subquery));
    }
}
