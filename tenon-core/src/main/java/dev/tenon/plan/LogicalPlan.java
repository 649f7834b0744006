package dev.tenon.plan;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a query computes. Each column is made by one node of the tree, and any node above may name it. An expression
 * names a column that is not its input's only inside the right side of a {@link DependentJoin}.
 */
public sealed interface LogicalPlan {
    /** The result's columns, in order, each once. */
    List<Column> columns();

    /** {@code fields} gives the position in the source of each column. */
    record Scan(TableSource source, Alias alias, List<Column> columns, List<Integer> fields) implements LogicalPlan {}

    /** Rows of expressions over no input. One row of no columns stands for a missing FROM. */
    record Values(List<Column> columns, List<List<Expression>> rows) implements LogicalPlan {}

    record Filter(LogicalPlan input, Expression condition) implements LogicalPlan {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    record Project(LogicalPlan input, List<Assignment> assignments) implements LogicalPlan {
        @Override
        public List<Column> columns() {
            return assignments.stream().map(Assignment::column).toList();
        }
    }

    /** Gives each input row once per list of expressions. A column that every list passes through keeps its id. */
    record Expand(LogicalPlan input, List<Column> columns, List<List<Expression>> projections) implements LogicalPlan {}

    /**
     * Only a mark join has a mark. {@code fixedOrder} is STRAIGHT_JOIN: the inputs stay as written. The columns follow
     * from the rest, and are kept so that asking for them does not walk a long chain of joins.
     */
    record Join(
            JoinKind kind,
            LogicalPlan left,
            LogicalPlan right,
            Expression condition,
            @Nullable Mark mark,
            boolean fixedOrder,
            List<Column> columns)
            implements LogicalPlan {
        public Join(
                JoinKind kind,
                LogicalPlan left,
                LogicalPlan right,
                Expression condition,
                @Nullable Mark mark,
                boolean fixedOrder) {
            this(kind, left, right, condition, mark, fixedOrder, joinColumns(kind, left, right, mark));
        }

        public Join(JoinKind kind, LogicalPlan left, LogicalPlan right, Expression condition) {
            this(kind, left, right, condition, null, false);
        }
    }

    /**
     * A join whose right side may name the columns of its left: a subquery or LATERAL. The kind is inner, left, left
     * semi, left anti, mark or single. {@code correlated} holds the free columns of the right side, found once.
     */
    record DependentJoin(
            JoinKind kind,
            LogicalPlan left,
            LogicalPlan right,
            Expression condition,
            @Nullable Mark mark,
            Set<Column> correlated,
            List<Column> columns)
            implements LogicalPlan {
        public DependentJoin(
                JoinKind kind, LogicalPlan left, LogicalPlan right, Expression condition, @Nullable Mark mark) {
            this(
                    kind,
                    left,
                    right,
                    condition,
                    mark,
                    LogicalPlans.freeColumns(right),
                    joinColumns(kind, left, right, mark));
        }
    }

    /**
     * Gives each left row the nearest of the right rows that have equal keys and meet the one inequality. The kind is inner or
     * left, and the search's probe side is the left. No rewrite may take a row from the right side, for another would be nearest.
     */
    record AsOfJoin(JoinKind kind, LogicalPlan left, LogicalPlan right, JoinSearch search) implements LogicalPlan {
        @Override
        public List<Column> columns() {
            return joinColumns(kind, left, right, null);
        }
    }
    /** One row per group, with its keys and then its aggregates. Without keys there is always exactly one row. */
    record Aggregate(LogicalPlan input, List<Column> keys, List<AggregateCall> aggregates) implements LogicalPlan {
        @Override
        public List<Column> columns() {
            return Stream.concat(keys.stream(), aggregates.stream().map(AggregateCall::column))
                    .toList();
        }
    }

    /** Adds to each row the functions that share one partitioning and order. */
    record Window(LogicalPlan input, List<Column> partition, List<SortKey> order, List<WindowCall> calls)
            implements LogicalPlan {
        @Override
        public List<Column> columns() {
            return Stream.concat(input.columns().stream(), calls.stream().map(WindowCall::column))
                    .toList();
        }
    }

    /** The order lasts through the projections, filters and limits above it. */
    record Sort(LogicalPlan input, List<SortKey> keys) implements LogicalPlan {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    /** The same rows. On a cluster, those with equal keys come together in one task. */
    record Distribute(LogicalPlan input, List<Column> keys) implements LogicalPlan {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    record Limit(LogicalPlan input, long offset, long count) implements LogicalPlan {
        /** The count when there is only an offset. */
        public static final long ALL = Long.MAX_VALUE;

        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    /** The inputs' columns line up with these by position, and have their types. Only a union has more than two inputs. */
    record SetOperation(Kind kind, boolean all, List<LogicalPlan> inputs, List<Column> columns) implements LogicalPlan {
        public enum Kind {
            UNION,
            INTERSECT,
            EXCEPT
        }
    }

    /**
     * The rows of {@code body}, in which {@link SharedScan}s read {@code definition}. A definition may be
     * correlated only if none of its readers is in a subquery of the body.
     */
    record With(int id, String name, LogicalPlan definition, LogicalPlan body) implements LogicalPlan {
        @Override
        public List<Column> columns() {
            return body.columns();
        }
    }

    /** Reads the {@link With} of this id. {@code sources} gives the definition's column for each of these. */
    record SharedScan(int id, Alias alias, List<Column> columns, List<Column> sources) implements LogicalPlan {}

    private static List<Column> joinColumns(JoinKind kind, LogicalPlan left, LogicalPlan right, @Nullable Mark mark) {
        List<Column> columns = new ArrayList<>(kind.outputsLeft() ? left.columns() : List.of());
        if (kind.outputsRight()) {
            columns.addAll(right.columns());
        }
        if (mark != null) {
            columns.add(mark.column());
        }
        return Collections.unmodifiableList(columns);
    }
}
