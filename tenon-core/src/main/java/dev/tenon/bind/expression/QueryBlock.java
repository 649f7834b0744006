package dev.tenon.bind.expression;

import dev.tenon.bind.planner.AggregationPlanner;
import dev.tenon.bind.planner.SubqueryPlanner;
import dev.tenon.bind.planner.UnnestPlanner;
import dev.tenon.bind.planner.WindowPlanner;
import dev.tenon.bind.scope.QueryOrder;
import dev.tenon.bind.scope.Scope;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.sql.tree.SqlExpression;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The binding state shared by the expressions of one SELECT, one ON clause or one VALUES.
 *
 * <p>A bound expression contains no aggregate, window function, UNNEST or subquery. Each is replaced by a placeholder column,
 * and recorded in one of this block's planners. The plan nodes that define those columns are built once all expressions
 * are bound.
 */
public final class QueryBlock {
    private final OuterScope outerScope;
    private final Scope scope;
    private final SelectList selectList = new SelectList();
    private final SubqueryPlanner subqueries;
    private final AggregationPlanner aggregation;
    private final WindowPlanner windows;
    private final WindowBinder windowBinder;
    private final UnnestPlanner unnests;
    private final IdentityHashMap<SqlExpression, Expression> volatileValues = new IdentityHashMap<>();

    private final List<SortKey> inputOrder;
    private boolean usesInputOrder;

    public QueryBlock(OuterScope outerScope, Scope scope) {
        this(outerScope, scope, List.of());
    }

    /** {@code inputOrder} is that of a FROM clause that is one sorted subquery. */
    public QueryBlock(OuterScope outerScope, Scope scope, List<SortKey> inputOrder) {
        this.inputOrder = inputOrder;
        this.outerScope = outerScope;
        this.scope = scope;
        this.subqueries = new SubqueryPlanner(outerScope.columns());
        this.aggregation = new AggregationPlanner(outerScope.columns(), subqueries::withoutCallIds);
        this.windows = new WindowPlanner(outerScope.columns());
        this.windowBinder = new WindowBinder(windows);
        this.unnests = new UnnestPlanner(outerScope.columns());
    }

    public OuterScope outerScope() {
        return outerScope;
    }

    public Scope scope() {
        return scope;
    }

    boolean hasInputOrder() {
        return !inputOrder.isEmpty();
    }

    /** The order of the input, for an aggregate that has none of its own. */
    List<WindowPlanner.OrderKey> useInputOrder() {
        usesInputOrder = true;
        return Lists.map(inputOrder, WindowPlanner.OrderKey::of);
    }

    /** The input, with the columns of its order if an aggregate reads those. */
    public LogicalPlan withUsedOrder(LogicalPlan input) {
        return usesInputOrder ? QueryOrder.exposingKeys(input, inputOrder) : input;
    }

    public SelectList selectList() {
        return selectList;
    }

    public SubqueryPlanner subqueries() {
        return subqueries;
    }

    public AggregationPlanner aggregation() {
        return aggregation;
    }

    public WindowPlanner windows() {
        return windows;
    }

    public UnnestPlanner unnests() {
        return unnests;
    }

    public WindowBinder windowBinder() {
        return windowBinder;
    }

    /**
     * The bound values of the volatile expressions, which are bound only once: see {@link ExpressionBinder#bindShared}.
     */
    IdentityHashMap<SqlExpression, Expression> volatileValues() {
        return volatileValues;
    }

    /** A resolver for a clause that sees all select-list aliases. */
    public NameResolver resolver(Clause clause) {
        return new NameResolver(this, clause, selectList.size(), false, new HashMap<>(), Locals.NONE);
    }

    public boolean owns(Column column) {
        return scope.columns().contains(column)
                || subqueries.contains(column)
                || aggregation.isAggregate(column)
                || windows.contains(column)
                || unnests.contains(column);
    }

    /** The columns that an expression reads, directly or through subqueries and window functions. */
    public Set<Column> transitiveColumns(Expression expression) {
        Set<Column> columns = new LinkedHashSet<>();
        for (Column column : Expressions.columnsOf(expression)) {
            columns.add(column);
            inputsOf(column).forEach(input -> columns.addAll(transitiveColumns(input)));
        }
        return columns;
    }

    /**
     * Rejects an expression, bound for another clause, that has an aggregate or window function which this clause
     * forbids.
     */
    public void requireAllowed(Expression expression, Clause clause, Position position) {
        for (Column column : transitiveColumns(expression)) {
            if (aggregation.isAggregate(column) && !clause.followsGrouping()) {
                throw notAllowed("An aggregate", clause, position);
            }
            if (unnests.contains(column) && !clause.allowsUnnest()) {
                throw notAllowed("UNNEST", clause, position);
            }
            if (windows.contains(column) && !clause.allowsWindows()) {
                throw notAllowed("A window function", clause, position);
            }
        }
    }

    static TenonException notAllowed(String what, Clause clause, Position position) {
        return new TenonException(ErrorCode.INVALID_GROUPING, what + " is not allowed in " + clause.label(), position);
    }

    /** A column that the expression reads outside of any grouping key or aggregate, if there is one. */
    public Optional<Column> ungroupedColumn(Expression expression) {
        if (aggregation.isKey(expression)) {
            return Optional.empty();
        }
        if (expression instanceof Column column
                && (scope.columns().contains(column) || subqueries.isAttached(column) || unnests.isAttached(column))) {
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
        if (unnests.contains(column)) {
            return List.of(unnests.listOf(column));
        }
        return windows.contains(column) ? windows.inputsOf(column) : subqueries.inputsOf(column);
    }
}
