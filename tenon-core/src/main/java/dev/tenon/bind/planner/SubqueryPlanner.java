package dev.tenon.bind.planner;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.VolatileFunction;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Mark;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the subqueries of one query block. While expressions are bound, each subquery is replaced by a placeholder
 * column. {@link #attach} later adds the dependent join that defines the column:
 *
 * <pre>
 * WHERE a > 0 AND EXISTS (q)   =>   Filter[mark]
 *                                     DependentJoin[MARK]
 *                                       Filter[a > 0]
 *                                       q
 * </pre>
 *
 * A plain expression can get a placeholder too, which a projection defines. That is how a volatile call is hoisted: it
 * is evaluated once per row, however often the expression around it is copied.
 */
public final class SubqueryPlanner {
    private final ColumnFactory factory;
    private final Map<Column, Definition> definitions = new HashMap<>();
    private final Set<Column> attached = new HashSet<>();
    private final Map<Call, Column> hoistedCalls = new HashMap<>();
    private UnaryOperator<Expression> rewrite = UnaryOperator.identity();

    /**
     * Defines {@code columns}: by a mark or single join with {@code subquery} or, if that is null, as {@code value}.
     */
    private record Definition(
            JoinKind kind, List<Column> columns, @Nullable LogicalPlan subquery, Expression value) {}

    /**
     * A condition split into the conjuncts that can be evaluated now, and those that need a placeholder attached first.
     */
    public record Split(Expression ready, Expression pending) {}

    public SubqueryPlanner(ColumnFactory factory) {
        this.factory = factory;
    }

    /** Placeholders for the columns of a scalar subquery: its only row, or NULLs if it has none. */
    public List<Column> addSingleJoin(LogicalPlan subquery) {
        return add(new Definition(JoinKind.SINGLE, subquery.columns(), subquery, Literal.TRUE));
    }

    /** A placeholder for whether any row of the subquery passes the test, in three-valued logic. */
    public Column addMarkJoin(LogicalPlan subquery, Expression test) {
        Column mark = factory.create("mark", Type.BOOLEAN);
        add(new Definition(JoinKind.MARK, List.of(mark), subquery, test));
        return mark;
    }

    public Expression asColumn(Expression value, String name) {
        return value instanceof Column || value instanceof Literal ? value : copyOf(value, name);
    }

    /** A new placeholder for the value, even if the value is already a column. */
    public Column copyOf(Expression value, String name) {
        Column column = factory.create(name, value.type());
        add(new Definition(JoinKind.SINGLE, List.of(column), null, value));
        return column;
    }

    /**
     * Replaces each volatile call by a placeholder, so that the expression can be copied. The rest is not hoisted,
     * since a CASE or AND may guard it.
     */
    public Expression hoistVolatile(Expression value) {
        return Expressions.isDeterministic(value)
                ? value
                : VolatileFunction.rewriteCalls(
                        value, call -> hoistVolatile(call, call.function().name()));
    }

    public Column hoistVolatile(Call call, String name) {
        return hoistedCalls.computeIfAbsent(call, unused -> copyOf(call, name));
    }

    /**
     * Undoes hoisting and drops the ids of volatile calls, so that two expressions that are written alike compare
     * equal.
     */
    public Expression withoutCallIds(Expression value) {
        Map<Column, Call> calls = new HashMap<>();
        hoistedCalls.forEach((call, column) -> calls.put(column, call));
        return VolatileFunction.withoutIds(Expressions.substitute(value, calls));
    }

    /** Whether the placeholder is volatile: evaluated anew for each row that it is attached to. */
    public boolean isVolatile(Column column) {
        Definition definition = definitions.get(column);
        if (definition == null) {
            return false;
        }
        LogicalPlan subquery = definition.subquery();
        return subquery == null
                ? !Expressions.isDeterministic(definition.value())
                : LogicalPlans.isVolatile(subquery)
                        && !LogicalPlans.freeColumns(subquery).isEmpty();
    }

    private List<Column> add(Definition definition) {
        definition.columns().forEach(column -> definitions.put(column, definition));
        return definition.columns();
    }

    public boolean isEmpty() {
        return definitions.isEmpty();
    }

    public boolean contains(Column column) {
        return definitions.containsKey(column);
    }

    public boolean isAttached(Column column) {
        return attached.contains(column);
    }

    /** The expressions that a placeholder needs from the plan below it. Empty for any other column. */
    public List<Expression> inputsOf(Column column) {
        Definition definition = definitions.get(column);
        if (definition == null) {
            return List.of();
        }
        LogicalPlan subquery = definition.subquery();
        Stream<Column> correlated = subquery == null ? Stream.empty() : LogicalPlans.freeColumns(subquery).stream();
        return Stream.concat(Stream.of(rewrite.apply(definition.value())), correlated)
                .toList();
    }

    /**
     * Called once the aggregation is planned: placeholders attached from now on read their inputs through {@code
     * groupingRewrite}.
     */
    public void rewrite(UnaryOperator<Expression> groupingRewrite) {
        rewrite = groupingRewrite;
    }

    public List<Column> pendingIn(Expression expression) {
        return definitions.isEmpty()
                ? List.of()
                : Expressions.columnsOf(expression).stream()
                        .filter(column -> contains(column) && !isAttached(column))
                        .toList();
    }

    /** Extends the plan to define each placeholder that these expressions read and that is not yet attached. */
    public LogicalPlan attach(LogicalPlan input, List<? extends Expression> expressions) {
        LogicalPlan plan = input;
        for (Column column : Expressions.columnsOf(expressions)) {
            Definition definition = definitions.get(column);
            if (definition != null && !isAttached(column)) {
                attached.addAll(definition.columns());
                plan = plan(definition, attach(plan, inputsOf(column)));
            }
        }
        return plan;
    }

    private LogicalPlan plan(Definition definition, LogicalPlan input) {
        Column column = definition.columns().get(0);
        Expression value = rewrite.apply(definition.value());
        LogicalPlan subquery = definition.subquery();
        if (subquery == null) {
            Stream<Assignment> kept = input.columns().stream().map(Assignment::keep);
            return new LogicalProject(
                    input,
                    Stream.concat(kept, Stream.of(new Assignment(column, value)))
                            .toList());
        }
        Mark mark = definition.kind() == JoinKind.MARK ? new Mark(column, value) : null;
        return new LogicalDependentJoin(definition.kind(), input, subquery, Literal.TRUE, mark);
    }

    /** A conjunct that can fail stays after the pending conjuncts written before it, since they may guard it. */
    public Split split(Expression condition) {
        List<Expression> ready = new ArrayList<>();
        List<Expression> pending = new ArrayList<>();
        for (Expression conjunct : Expressions.conjuncts(condition)) {
            boolean isPending = !pendingIn(conjunct).isEmpty() || (!pending.isEmpty() && Expressions.canFail(conjunct));
            (isPending ? pending : ready).add(conjunct);
        }
        return new Split(Expressions.and(ready), Expressions.and(pending));
    }

    /**
     * Filters by each conjunct as early as possible, so that a subquery is joined only to the rows that passed the
     * earlier ones.
     */
    public LogicalPlan filter(LogicalPlan input, Expression condition) {
        Split parts = split(condition);
        LogicalPlan plan = parts.ready().equals(Literal.TRUE) ? input : new LogicalFilter(input, parts.ready());
        for (Expression conjunct : Expressions.conjuncts(parts.pending())) {
            plan = new LogicalFilter(attach(plan, List.of(conjunct)), conjunct);
        }
        return plan;
    }
}
