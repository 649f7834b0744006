package dev.tenon.bind.query;

import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.ExpressionBinder;
import dev.tenon.bind.expression.QueryBlock;
import dev.tenon.bind.planner.AsOfJoinPlanner;
import dev.tenon.bind.planner.RowIdJoinPlanner;
import dev.tenon.bind.planner.SubqueryPlanner;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.Projection;
import dev.tenon.bind.scope.Scope;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.SqlExpression;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Binds one join.
 *
 * <p>A subquery in the condition of an inner join becomes a filter above the join. Other join kinds need the subquery's
 * value to decide what matches, so a subquery correlated with one input is joined to that input first. One correlated
 * with both makes the join dependent:
 *
 * <pre>
 * r LEFT JOIN s ON a = c AND f(b, d)   =>   r LEFT JOIN LATERAL (SELECT * FROM s WHERE f(b, d)) ON a = c
 * </pre>
 *
 * That would change how often a volatile function is evaluated, so a join that has one uses {@link RowIdJoinPlanner}.
 */
final class JoinBinder {
    private final FromItem.Join syntax;
    private final FromBinder from;
    private final ColumnFactory factory;
    private final Scope leftScope;
    private final Scope rightScope;
    private final QueryBlock block;

    /** The count of volatile calls before the inputs were bound. */
    private final int earlierVolatileCalls;

    private LogicalPlan left;
    private LogicalPlan right;

    JoinBinder(FromBinder from, FromItem.Join syntax) {
        this(
                from,
                syntax,
                () -> from.bind(syntax.left()),
                left -> from.rightOf(left).bind(syntax.right()));
        if (syntax.distribution() != null) {
            from.outerScope().analysis().hints().bindInBrackets(syntax.distribution(), right);
        }
    }

    private JoinBinder(
            FromBinder from,
            FromItem.Join syntax,
            Supplier<BoundTable> leftInput,
            Function<Scope, BoundTable> rightInput) {
        this.earlierVolatileCalls = from.outerScope().columns().volatileCalls();
        BoundTable leftTable = leftInput.get();
        BoundTable rightTable = rightInput.apply(leftTable.scope());
        this.syntax = syntax;
        this.from = from;
        this.factory = from.outerScope().columns();
        this.leftScope = leftTable.scope();
        this.rightScope = rightTable.scope();
        this.block = new QueryBlock(from.outerScope(), leftScope.concat(rightScope));
        this.left = leftTable.plan();
        this.right = rightTable.plan();
    }

    BoundTable bind() {
        JoinKind kind = switch (syntax.type()) {
            case INNER -> JoinKind.INNER;
            case LEFT -> JoinKind.LEFT;
            case RIGHT -> JoinKind.RIGHT;
            case FULL, POSITIONAL -> JoinKind.FULL;
            case LEFT_SEMI -> JoinKind.LEFT_SEMI;
            case LEFT_ANTI -> JoinKind.LEFT_ANTI;
            case RIGHT_SEMI -> JoinKind.RIGHT_SEMI;
            case RIGHT_ANTI -> JoinKind.RIGHT_ANTI;
        };
        if (isLateral() && (kind.keepsUnmatchedRight() || !kind.outputsLeft())) {
            throw BindErrors.invalid(
                    "The right side of a " + kind.name().replace('_', ' ') + " JOIN cannot read columns of its left",
                    syntax.position());
        }
        if (syntax.type() == FromItem.JoinType.POSITIONAL) {
            return new BoundTable(RowIdJoinPlanner.byPosition(left, right, factory), block.scope());
        } else if (isAsOf() && (kind.keepsUnmatchedRight() || !kind.outputsLeft())) {
            return asOfKeepingRight(kind);
        }
        return bind(kind);
    }

    /** Finds each left row's nearest row first, and then the right rows that are nobody's. */
    private BoundTable asOfKeepingRight(JoinKind kind) {
        BoundTable leftTable = new BoundTable(left, leftScope);
        BoundTable joined = RowIdJoinPlanner.keepingRight(
                kind,
                leftTable,
                new BoundTable(right, rightScope),
                factory,
                rows -> new JoinBinder(from, syntax, () -> leftTable, unused -> rows)
                        .bind(kind == JoinKind.FULL ? JoinKind.LEFT : JoinKind.INNER)
                        .plan());
        if (!(syntax.condition() instanceof FromItem.Using using) || !kind.outputsLeft()) {
            return joined;
        }
        List<Scope.Entry> entries = joined.scope().entries();
        return new UsingColumns(
                        using.columns(),
                        leftScope,
                        new Scope(entries.subList(leftScope.entries().size(), entries.size())))
                .merge(kind, joined.plan(), factory);
    }

    private BoundTable bind(JoinKind kind) {
        FromItem.Condition condition = syntax.condition();
        if (condition == null) {
            return joinUsing(kind, List.of());
        }
        return condition.accept(new FromItem.ConditionVisitor<>() {
            @Override
            public BoundTable visitOn(FromItem.On on) {
                return joinOn(kind, on.expression());
            }

            @Override
            public BoundTable visitUsing(FromItem.Using using) {
                BindErrors.requireDistinct(using.columns(), "Column");
                return joinUsing(kind, using.columns());
            }

            @Override
            public BoundTable visitNatural(FromItem.Natural natural) {
                return joinUsing(kind, UsingColumns.naturalNames(leftScope, rightScope, syntax.position()));
            }
        });
    }

    private BoundTable joinUsing(JoinKind kind, List<Name> names) {
        UsingColumns common = new UsingColumns(names, leftScope, rightScope);
        Comparison.Operator last = isAsOf() ? Comparison.Operator.GREATER_OR_EQUAL : Comparison.Operator.EQUAL;
        LogicalPlan plan =
                join(kind, common.condition(last, from.outerScope().analysis().comparisons()));
        return kind.outputsLeft() && kind.outputsRight()
                ? common.merge(kind, plan, factory)
                : new BoundTable(plan, scopeOf(kind));
    }

    private boolean isLateral() {
        Set<Column> read = LogicalPlans.freeColumns(right);
        return !read.isEmpty() && leftScope.columns().stream().anyMatch(read::contains);
    }

    private boolean isAsOf() {
        return syntax.asOf();
    }

    private LogicalPlan join(JoinKind kind, Expression condition) {
        if (isAsOf()) {
            return new AsOfJoinPlanner(left, right, factory, syntax.position()).bind(kind, condition, isLateral());
        }
        return isLateral()
                ? new LogicalDependentJoin(kind, left, right, condition, null)
                : new LogicalJoin(kind, left, right, condition, null, syntax.straight());
    }

    private Scope scopeOf(JoinKind kind) {
        if (kind.outputsLeft() && kind.outputsRight()) {
            return block.scope();
        }
        return kind.outputsLeft() ? leftScope : rightScope;
    }

    private BoundTable joinOn(JoinKind kind, SqlExpression predicate) {
        SubqueryPlanner subqueries = block.subqueries();
        Expression condition = bindCondition(predicate);
        BoundTable leftTable = new BoundTable(left, leftScope);
        BoundTable rightTable = new BoundTable(right, rightScope);
        if (isAsOf()) {
            Expressions.conjuncts(condition).forEach(this::attachToOnlySide);
        }
        if (kind != JoinKind.INNER || isAsOf()) {
            attachOneSided(condition);
        }
        SubqueryPlanner.Split parts = subqueries.split(condition);
        if (parts.pending().equals(Literal.TRUE)) {
            return new BoundTable(join(kind, parts.ready()), scopeOf(kind));
        } else if (isAsOf()) {
            throw BindErrors.unsupported("A subquery that reads both sides of an ASOF JOIN", predicate.position());
        } else if (kind != JoinKind.INNER && factory.volatileCalls() > earlierVolatileCalls && !isLateral()) {
            return rowIdJoin(kind, leftTable, rightTable, predicate);
        }
        return switch (kind) {
            case INNER -> new BoundTable(subqueries.filter(join(kind, parts.ready()), parts.pending()), scopeOf(kind));
            case FULL -> dependentFullJoin(predicate, parts);
            default -> new BoundTable(dependentJoin(kind, parts), scopeOf(kind));
        };
    }

    private Expression bindCondition(SqlExpression predicate) {
        return new ExpressionBinder(block.resolver(Clause.ON)).condition(predicate);
    }

    /**
     * An ASOF join evaluates a one-sided conjunct on that side's rows, so the conjunct's volatile calls are attached
     * there too.
     */
    private void attachToOnlySide(Expression predicate) {
        Set<Column> read = block.transitiveColumns(predicate);
        if (read.stream().noneMatch(block.subqueries()::isVolatile)) {
            return;
        }
        if (rightScope.columns().stream().noneMatch(read::contains)) {
            left = block.subqueries().attach(left, List.of(predicate));
        } else if (leftScope.columns().stream().noneMatch(read::contains)) {
            right = block.subqueries().attach(right, List.of(predicate));
        }
    }

    /**
     * Attaches each subquery that reads only one input to that input, unless it is volatile and must be evaluated per
     * pair.
     */
    private void attachOneSided(Expression condition) {
        for (Column column : block.subqueries().pendingIn(condition)) {
            Set<Column> read = block.transitiveColumns(column);
            if (!isAsOf() && read.stream().anyMatch(block.subqueries()::isVolatile)) {
                continue;
            }
            if (leftScope.columns().stream().noneMatch(read::contains)) {
                right = block.subqueries().attach(right, List.of(column));
            } else if (rightScope.columns().stream().noneMatch(read::contains)) {
                left = block.subqueries().attach(left, List.of(column));
            }
        }
    }

    private BoundTable rowIdJoin(JoinKind kind, BoundTable leftTable, BoundTable rightTable, SqlExpression predicate) {
        return new RowIdJoinPlanner(leftTable, rightTable, factory)
                .plan(
                        kind,
                        (leftRows, rightRows) -> new JoinBinder(from, syntax, () -> leftRows, unused -> rightRows)
                                .joinOn(JoinKind.INNER, predicate)
                                .plan());
    }

    /** The preserved input drives the dependent join, and the other input is filtered for each of its rows. */
    private LogicalPlan dependentJoin(JoinKind kind, SubqueryPlanner.Split parts) {
        boolean mirrored = kind.keepsUnmatchedRight() || !kind.outputsLeft();
        LogicalPlan matches = block.subqueries().filter(mirrored ? left : right, parts.pending());
        return new LogicalDependentJoin(
                mirrored ? kind.mirrored().orElseThrow() : kind, mirrored ? right : left, matches, parts.ready(), null);
    }

    /**
     * Plans a full join as a left join UNION ALL the unmatched right rows, for which both inputs are bound a second
     * time.
     */
    private BoundTable dependentFullJoin(SqlExpression predicate, SubqueryPlanner.Split parts) {
        Projection matched = new Projection(dependentJoin(JoinKind.LEFT, parts), factory);
        block.scope().entries().forEach(entry -> matched.add(entry.column(), entry.name()));

        BoundTable rest = new JoinBinder(from, syntax).joinOn(JoinKind.RIGHT_ANTI, predicate);
        Projection unmatched = new Projection(rest.plan(), factory);
        leftScope
                .entries()
                .forEach(entry -> unmatched.add(Literal.nullOf(entry.column().type()), entry.name()));
        rest.scope().entries().forEach(entry -> unmatched.add(entry.column(), entry.name()));

        Scope scope = new Scope(block.scope().entries().stream()
                .map(entry -> entry.withColumn(factory.copy(entry.column())))
                .toList());
        List<LogicalPlan> inputs = List.of(matched.plan(), unmatched.plan());
        return new BoundTable(
                new LogicalSetOperation(LogicalSetOperation.Kind.UNION, true, inputs, scope.columns()), scope);
    }
}
