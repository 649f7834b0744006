package dev.tenon.bind.query;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.sql.tree.SqlExpression;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the expressions of one SELECT, one ON or one VALUES have in common.
 *
 * <p>An expression holds no aggregate, window function or subquery: each is bound to a column that stands in for it,
 * and is recorded here. The plan that makes those columns is put together once all expressions are bound.
 */
public final class QueryBlock {
    private final OuterScope outerScope;
    private final Scope scope;
    private final SelectList selectList = new SelectList();
    private final DeferredColumns deferred;
    private final Grouping grouping;
    private final Windows windows;
    private final WindowBinder windowBinder;
    private final IdentityHashMap<SqlExpression, Expression> volatileTerms = new IdentityHashMap<>();

    public QueryBlock(OuterScope outerScope, Scope scope) {
        this.outerScope = outerScope;
        this.scope = scope;
        this.deferred = new DeferredColumns(outerScope.columns());
        this.grouping = new Grouping(outerScope.columns(), deferred::asWritten);
        this.windows = new Windows(outerScope.columns());
        this.windowBinder = new WindowBinder(windows);
    }

    OuterScope outerScope() {
        return outerScope;
    }

    Scope scope() {
        return scope;
    }

    SelectList selectList() {
        return selectList;
    }

    public DeferredColumns deferred() {
        return deferred;
    }

    Grouping grouping() {
        return grouping;
    }

    Windows windows() {
        return windows;
    }

    WindowBinder windowBinder() {
        return windowBinder;
    }

    /** The values of the terms that are bound only once: see {@link ExpressionBinder#bindShared}. */
    IdentityHashMap<SqlExpression, Expression> volatileTerms() {
        return volatileTerms;
    }

    /** A place from which all of the select list's aliases are visible. */
    public NameResolver site(Clause clause) {
        return new NameResolver(this, clause, selectList.size(), false, new HashMap<>());
    }

    boolean owns(Column column) {
        return scope.columns().contains(column)
                || deferred.contains(column)
                || grouping.isAggregate(column)
                || windows.contains(column);
    }

    /** The columns that an expression reads, directly or through subqueries and window functions. */
    Set<Column> columnsBehind(Expression expression) {
        Set<Column> columns = new LinkedHashSet<>();
        for (Column column : Expressions.columnsOf(expression)) {
            columns.add(column);
            inputsOf(column).forEach(input -> columns.addAll(columnsBehind(input)));
        }
        return columns;
    }

    /** Refuses an expression, bound elsewhere, that holds what this clause cannot. */
    void requireAllowed(Expression expression, Clause clause, Position position) {
        for (Column column : columnsBehind(expression)) {
            if (grouping.isAggregate(column) && !clause.followsGrouping()) {
                throw misplaced("An aggregate", clause, position);
            }
            if (windows.contains(column) && !clause.allowsWindows()) {
                throw misplaced("A window function", clause, position);
            }
        }
    }

    static TenonException misplaced(String what, Clause clause, Position position) {
        return new TenonException(ErrorCode.INVALID_GROUPING, what + " is not allowed in " + clause.label(), position);
    }

    /** A column that the expression reads and that grouping does away with. */
    Optional<Column> ungroupedColumn(Expression expression) {
        if (grouping.isKey(expression)) {
            return Optional.empty();
        }
        if (expression instanceof Column column && (scope.columns().contains(column) || deferred.isAttached(column))) {
            return Optional.of(column);
        }
        for (Expression part : expression instanceof Column column ? inputsOf(column) : expression.children()) {
            Optional<Column> ungrouped = ungroupedColumn(part);
            if (ungrouped.isPresent()) {
                return ungrouped;
            }
        }
        return Optional.empty();
    }

    private List<Expression> inputsOf(Column column) {
        return windows.contains(column) ? windows.inputsOf(column) : deferred.inputsOf(column);
    }
}
