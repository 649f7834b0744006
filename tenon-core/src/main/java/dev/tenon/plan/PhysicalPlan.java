package dev.tenon.plan;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a query runs. It is serializable and holds nothing that changes. An operator finds a column by its position in
 * its input's {@link #columns}.
 */
public sealed interface PhysicalPlan extends Serializable {
    /** The result's columns, in order, each once. */
    List<Column> columns();

    /** The optimizer's estimate of the result's size. */
    double rows();

    /**
     * Reads the rows that pass all filters. A filter that cannot fail may run in any order; one that can sees only rows
     * that passed those listed before it.
     *
     * @param fields the position in the source of each column that is output or that a filter reads
     * @param lookup if it finds its rows through an index
     */
    record Scan(
            TableSource source,
            String alias,
            List<Column> columns,
            Map<Column, Integer> fields,
            List<Expression> filters,
            List<RuntimeFilter> runtimeFilters,
            IndexProbe.@Nullable OfConstants lookup,
            double rows)
            implements PhysicalPlan {
        public Scan using(List<RuntimeFilter> other) {
            return new Scan(source, alias, columns, fields, filters, other, lookup, rows);
        }

        public Scan of(TableSource other) {
            return new Scan(other, alias, columns, fields, filters, runtimeFilters, lookup, rows);
        }

        public Scan through(IndexProbe.@Nullable OfConstants other) {
            return new Scan(source, alias, columns, fields, filters, runtimeFilters, other, rows);
        }
    }

    record Values(List<Column> columns, List<List<Expression>> values, double rows) implements PhysicalPlan {}

    record Filter(PhysicalPlan input, Expression condition, double rows) implements PhysicalPlan {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    /** Costs nothing for columns that pass through. */
    record Project(PhysicalPlan input, List<Assignment> assignments, double rows) implements PhysicalPlan {
        @Override
        public List<Column> columns() {
            return assignments.stream().map(Assignment::column).toList();
        }
    }

    /** Gives each input row once per list of expressions. */
    record Expand(PhysicalPlan input, List<Column> columns, List<List<Expression>> projections, double rows)
            implements PhysicalPlan {}

    /**
     * Holds all of {@code build}, the kind's right side, and streams {@code probe} past it. A pair matches when its keys
     * do and {@code residual} is true. A mark's test holds what is left of it beside the keys whose rule is UNKNOWN.
     *
     * @param columns any of those that the kind outputs
     * @param runtimeFilters made from the build side; the scans that use them wait for it
     */
    record Join(
            JoinAlgorithm algorithm,
            JoinKind kind,
            PhysicalPlan probe,
            PhysicalPlan build,
            JoinSearch search,
            Expression residual,
            @Nullable Mark mark,
            List<Column> columns,
            List<RuntimeFilter> runtimeFilters,
            JoinDecision decision,
            Placement placement,
            double rows)
            implements PhysicalPlan {
        public Join over(PhysicalPlan newProbe, PhysicalPlan newBuild) {
            return new Join(
                    algorithm,
                    kind,
                    newProbe,
                    newBuild,
                    search,
                    residual,
                    mark,
                    columns,
                    runtimeFilters,
                    decision,
                    placement,
                    rows);
        }

        public Join making(List<RuntimeFilter> other) {
            return new Join(
                    algorithm, kind, probe, build, search, residual, mark, columns, other, decision, placement, rows);
        }

        public Join placed(Placement other) {
            return new Join(
                    algorithm,
                    kind,
                    probe,
                    build,
                    search,
                    residual,
                    mark,
                    columns,
                    runtimeFilters,
                    decision,
                    other,
                    rows);
        }

        public boolean isColocated() {
            return placement.distribution() == JoinDistribution.COLOCATE;
        }

        public List<JoinKey> keys() {
            return search.keys();
        }
    }

    /**
     * As the logical one, but no aggregate is DISTINCT.
     *
     * @param partial whether it may give a group several times, for a later one to merge. Then it ends its fragment.
     */
    record Aggregate(
            PhysicalPlan input, List<Column> keys, List<AggregateCall> aggregates, boolean partial, double rows)
            implements PhysicalPlan {
        public Aggregate(PhysicalPlan input, List<Column> keys, List<AggregateCall> aggregates, double rows) {
            this(input, keys, aggregates, false, rows);
        }

        @Override
        public List<Column> columns() {
            return Stream.concat(keys.stream(), aggregates.stream().map(AggregateCall::column))
                    .toList();
        }
    }

    /**
     * Needs no order of its input and promises none. No aggregate is DISTINCT.
     *
     * @param top a row may be dropped if so many of its partition come before it; {@link LogicalPlan.Limit#ALL} keeps all
     */
    record Window(
            PhysicalPlan input,
            List<Column> partition,
            List<SortKey> order,
            List<WindowCall> calls,
            long top,
            double rows)
            implements PhysicalPlan {
        @Override
        public List<Column> columns() {
            return Stream.concat(input.columns().stream(), calls.stream().map(WindowCall::column))
                    .toList();
        }
    }

    /** Sorts, then skips {@code offset} rows and keeps {@code count}, which may be {@link LogicalPlan.Limit#ALL}. */
    record Sort(PhysicalPlan input, List<SortKey> keys, long offset, long count, double rows) implements PhysicalPlan {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    record Limit(PhysicalPlan input, long offset, long count, double rows) implements PhysicalPlan {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    /** The inputs' columns line up with these by position. */
    record UnionAll(List<PhysicalPlan> inputs, List<Column> columns, double rows) implements PhysicalPlan {}

    /** Runs {@code definition} once and holds its rows for the {@link SharedScan}s in {@code body}. Scans in the body may use filters made of those rows. */
    record With(
            int id,
            String name,
            PhysicalPlan definition,
            List<RuntimeFilter> runtimeFilters,
            PhysicalPlan body,
            double rows)
            implements PhysicalPlan {
        @Override
        public List<Column> columns() {
            return body.columns();
        }
    }

    record SharedScan(
            int id,
            String alias,
            List<Column> columns,
            List<Column> sources,
            List<RuntimeFilter> runtimeFilters,
            double rows)
            implements PhysicalPlan {}

    /** DISTRIBUTE BY. On a cluster it becomes an {@link Exchange}; elsewhere rows pass through. */
    record Distribute(PhysicalPlan input, List<Column> keys, double rows) implements PhysicalPlan {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    /**
     * The part of a plan that each of some tasks runs, on its share of the scans and exchanges at the leaves.
     *
     * @param tasks 0 if the driver runs it
     * @param runtimeFilters made from the rows of all its tasks
     */
    record Fragment(int number, PhysicalPlan input, int tasks, List<RuntimeFilter> runtimeFilters, double rows)
            implements PhysicalPlan {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    /**
     * Reads what the tasks of another fragment have written.
     *
     * @param positions of each column among that fragment's
     * @param shown that fragment, at its first reader in a plan that is to be shown; otherwise empty
     */
    record Exchange(
            int fragment,
            Movement movement,
            List<Column> columns,
            List<Integer> positions,
            List<RuntimeFilter> runtimeFilters,
            List<PhysicalPlan> shown,
            double rows)
            implements PhysicalPlan {
        public Exchange using(List<RuntimeFilter> other) {
            return new Exchange(fragment, movement, columns, positions, other, shown, rows);
        }

        public Exchange showing(int number, List<PhysicalPlan> other) {
            return new Exchange(number, movement, columns, positions, runtimeFilters, other, rows);
        }
    }
}
