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

/** What the binder took each written part of one query to mean. Parts are told apart by identity, and listed inner ones first. */
public final class SourceMap {
    /** For a statement that nobody will ask about. It keeps nothing. */
    public static final SourceMap UNKEPT = new SourceMap(false);

    private final boolean kept;
    private final List<SqlExpression> terms = new ArrayList<>();
    private final List<FromItem> items = new ArrayList<>();
    private final List<QueryBody.Select> selects = new ArrayList<>();
    private final IdentityHashMap<SqlExpression, Expression> values = new IdentityHashMap<>();
    private final IdentityHashMap<FromItem, Rows> tables = new IdentityHashMap<>();
    private final IdentityHashMap<SqlExpression.Subquery, LogicalPlan> subqueries = new IdentityHashMap<>();

    /** An item of FROM, with the columns that a star would give and their names. */
    public record Rows(LogicalPlan plan, List<String> names, List<Column> columns) {}

    public SourceMap() {
        this(true);
    }

    private SourceMap(boolean kept) {
        this.kept = kept;
    }

    public Expression note(SqlExpression term, Expression value) {
        if (kept && values.putIfAbsent(term, value) == null) {
            terms.add(term);
        }
        return value;
    }

    public void note(FromItem item, Supplier<Rows> rows) {
        if (kept && tables.putIfAbsent(item, rows.get()) == null) {
            items.add(item);
        }
    }

    /** The plan has the definitions that it reads. */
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

    public List<SqlExpression> terms() {
        return terms;
    }

    public List<FromItem> items() {
        return items;
    }

    public List<QueryBody.Select> selects() {
        return selects;
    }

    /** Before any cast that its surroundings imply. None for a row or a subquery that is compared. */
    public Optional<Expression> valueOf(SqlExpression term) {
        return Optional.ofNullable(values.get(term));
    }

    public Rows rowsOf(FromItem item) {
        return requireNonNull(tables.get(item));
    }

    public LogicalPlan planOf(SqlExpression.Subquery subquery) {
        return requireNonNull(subqueries.get(subquery));
    }
}
