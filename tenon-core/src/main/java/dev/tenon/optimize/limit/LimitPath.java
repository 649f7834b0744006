package dev.tenon.optimize.limit;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OverflowFree;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.plan.logical.LogicalWith;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The way from a limit down to a subplan whose rows could be cut in its place. Each node on the way turns every row of
 * one input into rows of its own, whatever the other rows of that input are, and leaves the sort keys as they are. So if
 * the best rows of the subplan give the limit enough rows, no other row of the subplan gives it a better one.
 *
 * <p>Where only the first sort keys can be computed from the subplan, the others decide among its ties, and so a cut
 * must keep those.
 *
 * @param parent the path to the node above {@code rows}; null at the limit itself
 * @param input the position of {@code rows} among the inputs of that node
 * @param order the limit's sort keys, or the first of them, over the columns of {@code rows}; empty without a sort
 * @param multiplicity how many rows reach the limit for each one of {@code rows}
 */
record LimitPath(
        @Nullable LimitPath parent,
        int input,
        LogicalPlan rows,
        List<Key> order,
        boolean withTies,
        Multiplicity multiplicity) {
    record Key(Expression value, boolean descending, boolean nullsFirst) {}

    /** From the strongest guarantee to none. */
    enum Multiplicity {
        EXACTLY_ONE,
        AT_LEAST_ONE,
        ANY
    }

    /** The paths to the limit's input and then to each deeper subplan that can be reached. */
    static List<LimitPath> from(LogicalLimit limit) {
        List<LimitPath> paths = new ArrayList<>();
        LimitPath top = new LimitPath(null, 0, limit, List.of(), limit.withTies(), Multiplicity.EXACTLY_ONE);
        for (LimitPath path = top.into(0); path != null; path = path.next()) {
            paths.add(path);
        }
        return paths;
    }

    /** The rows that a limit skips or returns, saturated at {@link LogicalLimit#ALL}. */
    static long wantedRows(LogicalLimit limit) {
        return limit.offset() + Math.min(limit.count(), LogicalLimit.ALL - limit.offset());
    }

    static boolean isJoin(LogicalPlan node) {
        return node instanceof LogicalJoin || node instanceof LogicalDependentJoin || node instanceof LogicalAsOfJoin;
    }

    static boolean hasJoin(LogicalPlan plan) {
        return LogicalPlans.nodes(plan).stream().anyMatch(LimitPath::isJoin);
    }

    /** A rough size that needs no statistics: the rows of the largest table, or the count of a limit above it. */
    static long largestInput(LogicalPlan plan) {
        if (plan instanceof LogicalScan scan) {
            return scan.source().rowCount();
        } else if (plan instanceof LogicalValues values) {
            return values.rows().size();
        } else if (PlanProperties.hasExactlyOneRow(plan)) {
            return 1;
        }
        long rows =
                plan.inputs().stream().mapToLong(LimitPath::largestInput).max().orElse(Long.MAX_VALUE);
        return plan instanceof LogicalLimit limit ? Math.min(limit.count(), rows) : rows;
    }

    boolean isBelowJoin() {
        return parent != null && isJoin(parent.rows);
    }

    /** Whether the subplan reads a WITH item that is defined on the path, and so cannot be planned apart from it. */
    boolean readsItemOnPath() {
        for (LimitPath above = parent; above != null; above = above.parent) {
            if (above.rows instanceof LogicalWith with
                    && LogicalPlans.nodes(rows).stream()
                            .anyMatch(node -> node instanceof LogicalSharedScan scan && scan.id() == with.id())) {
                return true;
            }
        }
        return false;
    }

    /** The best rows of the subplan. They get more columns, for computed keys. */
    LogicalLimit cut(long offset, long count, ColumnFactory columns) {
        List<Assignment> computed = new ArrayList<>();
        List<SortKey> keys = new ArrayList<>();
        for (Key key : order) {
            Expression value = key.value();
            Column column =
                    value instanceof Column own ? own : columns.create(ExpressionPrinter.print(value), value.type());
            if (!column.equals(value)) {
                computed.add(new Assignment(column, value));
            }
            keys.add(new SortKey(column, key.descending(), key.nullsFirst()));
        }
        return new LogicalLimit(
                keys.isEmpty() ? rows : new LogicalSort(Nodes.extend(rows, computed), keys), offset, count, withTies);
    }

    /** The limit, with {@code other} in the place of {@link #rows}. */
    LogicalLimit replacing(LogicalPlan other) {
        if (parent == null) {
            return (LogicalLimit) other;
        }
        List<LogicalPlan> inputs = new ArrayList<>(parent.rows.inputs());
        inputs.set(input, other);
        return parent.replacing(parent.rows.withInputs(inputs));
    }

    /** The same path through one input of a UNION ALL. */
    LimitPath intoBranch(int branch) {
        Map<Column, Column> names =
                Lists.zip(rows.columns(), rows.inputs().get(branch).columns());
        return requireNonNull(into(branch, multiplicity, key -> Optional.of(Expressions.substitute(key, names))));
    }

    private @Nullable LimitPath next() {
        if (rows instanceof LogicalProject project) {
            Map<Column, Expression> definitions = Nodes.definitions(project.assignments());
            return into(0, multiplicity, key -> Conditions.belowProjection(key, definitions));
        } else if (rows instanceof LogicalSort sort) {
            // Below a filter, the sort is not the limit's own.
            return order.isEmpty() && multiplicity == Multiplicity.EXACTLY_ONE && !passesJoin() ? ordered(sort) : null;
        } else if (rows instanceof LogicalWith) {
            return into(1);
        } else if (rows instanceof LogicalFilter) {
            return into(0, Multiplicity.ANY, Optional::of);
        } else if (rows instanceof LogicalAggregate aggregate) {
            return intoGroups(aggregate);
        } else if (rows instanceof LogicalAsOfJoin join) {
            return intoSide(0, join.kind().padsRight() ? Multiplicity.EXACTLY_ONE : Multiplicity.ANY);
        } else if (rows instanceof LogicalDependentJoin join) {
            return intoSide(0, multiplicityOfLeft(Nodes.independent(join)));
        }
        return rows instanceof LogicalJoin join ? intoJoin(join) : null;
    }

    private boolean passesJoin() {
        return parent != null && (isBelowJoin() || parent.passesJoin());
    }

    private LimitPath ordered(LogicalSort sort) {
        List<Key> keys = Lists.map(sort.keys(), key -> new Key(key.column(), key.descending(), key.nullsFirst()));
        return new LimitPath(this, 0, sort.input(), keys, withTies, multiplicity);
    }

    /** Rows that tie in grouping keys are cut together, so each group is whole or missing. */
    private @Nullable LimitPath intoGroups(LogicalAggregate aggregate) {
        LimitPath groups = order.isEmpty()
                ? null
                : into(0, Multiplicity.ANY, key -> Optional.of(key).filter(aggregate.keys()::contains));
        return groups == null ? null : new LimitPath(this, 0, groups.rows, groups.order, true, groups.multiplicity);
    }

    /** Takes the side that has the first sort key, or without a sort the larger one. It must not be padded with NULLs. */
    private @Nullable LimitPath intoJoin(LogicalJoin join) {
        JoinKind kind = join.kind();
        boolean left = kind.outputsLeft() && !kind.padsLeft();
        boolean right = kind.outputsRight() && !kind.padsRight();
        if (left && right) {
            left = order.isEmpty()
                    ? largestInput(join.left()) >= largestInput(join.right())
                    : Conditions.readsOnly(order.get(0).value(), join.left().columns());
        }
        if (left) {
            return intoSide(0, multiplicityOfLeft(join));
        }
        return right
                ? intoSide(
                        1,
                        multiplicityOfLeft(new LogicalJoin(
                                kind.mirrored().orElseThrow(),
                                /* left= */ join.right(),
                                /* right= */ join.left(),
                                join.condition())))
                : null;
    }

    private static Multiplicity multiplicityOfLeft(LogicalJoin join) {
        if (join.kind() == JoinKind.LEFT) {
            return PlanProperties.matchesAtMostOnce(join) ? Multiplicity.EXACTLY_ONE : Multiplicity.AT_LEAST_ONE;
        }
        boolean addsOneRow = join.kind() == JoinKind.INNER
                && join.condition().equals(Literal.TRUE)
                && PlanProperties.hasExactlyOneRow(join.right());
        return addsOneRow || join.kind() == JoinKind.MARK || join.kind() == JoinKind.SINGLE
                ? Multiplicity.EXACTLY_ONE
                : Multiplicity.ANY;
    }

    /**
     * A key that can fail must not be computed for a row that a node on the path would have dropped. Integer arithmetic is
     * widened instead, which keeps its order.
     */
    private @Nullable LimitPath intoSide(int side, Multiplicity ofJoin) {
        List<Column> columns = rows.inputs().get(side).columns();
        Multiplicity weaker = Collections.max(List.of(multiplicity, ofJoin));
        boolean dropsRows = weaker == Multiplicity.ANY;
        return into(
                side,
                weaker,
                key -> Optional.of(dropsRows ? OverflowFree.of(key) : key)
                        .filter(value ->
                                Conditions.readsOnly(value, columns) && !(dropsRows && Expressions.canFail(value))));
    }

    private LimitPath into(int position) {
        return new LimitPath(this, position, rows.inputs().get(position), order, withTies, multiplicity);
    }

    /** Keeps the first keys that {@code below} can express over the input. Null if it cannot express the very first. */
    private @Nullable LimitPath into(
            int position, Multiplicity weaker, Function<Expression, Optional<Expression>> below) {
        List<Key> kept = order.stream()
                .map(key -> below.apply(key.value()).map(value -> new Key(value, key.descending(), key.nullsFirst())))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
        return kept.isEmpty() && !order.isEmpty()
                ? null
                : new LimitPath(
                        this,
                        position,
                        rows.inputs().get(position),
                        kept,
                        withTies || kept.size() < order.size(),
                        weaker);
    }
}
