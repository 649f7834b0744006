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
 * The columns that stand for subqueries while expressions are bound. Attaching one to a plan adds the dependent join
 * that makes it. A plain value or a volatile call can be deferred too, to be computed once and read as a column.
 */
public final class SubqueryPlanner {
    private final ColumnFactory factory;
    private final Map<Column, Definition> definitions = new HashMap<>();
    private final Set<Column> attached = new HashSet<>();
    private final Map<Call, Column> hoistedCalls = new HashMap<>();
    private UnaryOperator<Expression> rewrite = UnaryOperator.identity();

    /** How to make {@code columns}: by a mark or single join with {@code subquery} or, without one, from {@code value}. */
    private record Definition(
            JoinKind kind, List<Column> columns, @Nullable LogicalPlan subquery, Expression value) {}

    /** A condition as two: the part that a plan can test as it is, and the part that waits for deferred columns. */
    public record Split(Expression ready, Expression pending) {}

    public SubqueryPlanner(ColumnFactory factory) {
        this.factory = factory;
    }

    /** The columns of the subquery's only row, or NULLs if it has none. */
    public List<Column> addSingleJoin(LogicalPlan subquery) {
        return add(new Definition(JoinKind.SINGLE, subquery.columns(), subquery, Literal.TRUE));
    }

    /** Whether any row of the subquery passes the test, in three-valued logic. */
    public Column addMarkJoin(LogicalPlan subquery, Expression test) {
        Column mark = factory.create("mark", Type.BOOLEAN);
        add(new Definition(JoinKind.MARK, List.of(mark), subquery, test));
        return mark;
    }

    public Expression asColumn(Expression value, String name) {
        return value instanceof Column || value instanceof Literal ? value : copyOf(value, name);
    }

    /** A new column, even for a value that is one. */
    public Column copyOf(Expression value, String name) {
        Column column = factory.create(name, value.type());
        add(new Definition(JoinKind.SINGLE, List.of(column), null, value));
        return column;
    }

    /** The value with a column in place of each volatile call, so that it may be repeated. The rest stays behind its guards. */
    public Expression hoistVolatile(Expression value) {
        return Expressions.isDeterministic(value)
                ? value
                : VolatileFunction.rewriteCalls(
                        value, call -> hoistVolatile(call, call.function().name()));
    }

    public Column hoistVolatile(Call call, String name) {
        return hoistedCalls.computeIfAbsent(call, unused -> copyOf(call, name));
    }

    /** The form in which two values that are written alike are equal, although their volatile calls are not the same. */
    public Expression withoutCallIds(Expression value) {
        Map<Column, Call> calls = new HashMap<>();
        hoistedCalls.forEach((call, column) -> calls.put(column, call));
        return VolatileFunction.withoutIds(Expressions.substitute(value, calls));
    }

    /** Whether the column is drawn anew for each row that it is attached to. */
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

    /** What a deferred column needs from the plan below it. Any other column needs nothing. */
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

    /** From now on columns are attached above a grouping, where {@code overGroups} says how to read a value. */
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

    /** The plan with every deferred column that these expressions read. */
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

    /** A term that can fail stays behind those written before it, which may be its guard. */
    public Split split(Expression condition) {
        List<Expression> ready = new ArrayList<>();
        List<Expression> pending = new ArrayList<>();
        for (Expression conjunct : Expressions.conjuncts(condition)) {
            boolean isPending = !pendingIn(conjunct).isEmpty() || (!pending.isEmpty() && Expressions.canFail(conjunct));
            (isPending ? pending : ready).add(conjunct);
        }
        return new Split(Expressions.and(ready), Expressions.and(pending));
    }

    /** Tests each term as early as it can, so that a subquery sees only the rows that are still in question. */
    public LogicalPlan filter(LogicalPlan input, Expression condition) {
        Split parts = split(condition);
        LogicalPlan plan = parts.ready().equals(Literal.TRUE) ? input : new LogicalFilter(input, parts.ready());
        for (Expression conjunct : Expressions.conjuncts(parts.pending())) {
            plan = new LogicalFilter(attach(plan, List.of(conjunct)), conjunct);
        }
        return plan;
    }
}
