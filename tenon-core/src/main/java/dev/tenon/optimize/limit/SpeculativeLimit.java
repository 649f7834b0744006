package dev.tenon.optimize.limit;

import dev.tenon.catalog.Table;
import dev.tenon.catalog.source.PagedSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.limit.LimitPlanner.Limited;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.Alias;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalRestart;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Cuts below joins, filters and groupings that can drop rows, and restarts if too few rows are left (Carey and Kossmann,
 * "On Saying 'Enough Already!' in SQL", SIGMOD 1997).
 *
 * <pre>
 * TopN[10 by s.x]           Restart[if fewer than 10 rows]
 *   Join              =&gt;      TopN[10 by s.x] Join(TopN[25 by s.x] Scan s, Scan a)
 *     Scan s                  TopN[10 by s.x] Join(TopN[800 by s.x] Scan s, Scan a)
 *     Scan a                  TopN[10 by s.x] Join(Scan s, Scan a)
 * </pre>
 *
 * An attempt that fills the limit is right, by the argument of {@link LimitPath}, and any other is discarded. Estimates
 * choose only the size of each cut. Without a sort, any rows of the largest table will do: they become the build side, and
 * the other table streams past them until the limit is reached.
 *
 * <p>A plan with a volatile call is not restarted, since that would draw again until the draws suit. Nor is an input cut
 * that has an expression that needs a guard: the cut would keep the joins' runtime filters from it.
 */
final class SpeculativeLimit {
    /** Joining fewer rows takes about as long as planning the attempts. */
    private static final long MIN_ROWS = 10_000;
    /** A cut must leave at most one in this many rows. */
    private static final int MIN_REDUCTION = 8;
    /** The first cut is expected to give this many times the wanted rows, for the error of the estimate. */
    private static final double SLACK = 1.5;
    /** And this many more, for the variance of a small sample. */
    private static final int EXTRA_ROWS = 10;
    /** The second cut is this many times the first. It mends an estimate that is wrong by an order of magnitude. */
    private static final int GROWTH = 32;
    /** The first attempt may cost this share of the whole joins, which bounds the loss if it fails. */
    private static final double MAX_COST_SHARE = 0.4;
    /** The second is less likely to succeed, and reads the cut table again, so it must be cheaper still. */
    private static final double MAX_SECOND_COST_SHARE = 0.1;
    /** With fewer matches, the joins' runtime filters save a grouping more than the cut saves the joins. */
    private static final double MIN_MATCH_RATE_TO_SHARE = 0.5;

    private static final String SHARED_NAME = "rows to cut";

    private final OptimizerContext context;
    private final BiFunction<LogicalPlan, Set<Column>, Subplan> planner;
    private final BiFunction<LogicalLimit, Set<Column>, Limited> asWritten;

    SpeculativeLimit(
            OptimizerContext context,
            BiFunction<LogicalPlan, Set<Column>, Subplan> planner,
            BiFunction<LogicalLimit, Set<Column>, Limited> asWritten) {
        this.context = context;
        this.planner = planner;
        this.asWritten = asWritten;
    }

    /** A plan that falls back on {@code whole}, if some attempt is worth making. */
    Optional<Subplan> plan(LogicalLimit limit, Set<Column> needed, Limited whole) {
        if (!context.enabled(Rule.SPECULATIVE_LIMIT) || !PushLimitThroughJoins.mayCutBelow(limit, context)) {
            return Optional.empty();
        }
        return LimitPath.from(limit).stream()
                .filter(LimitPath::isBelowJoin)
                .reduce((upper, lower) -> lower)
                .filter(path -> path.multiplicity() == LimitPath.Multiplicity.ANY
                        && LimitPath.largestInput(path.rows()) >= MIN_ROWS
                        && !path.readsItemOnPath()
                        && mayRestart(limit, path))
                .flatMap(path -> plan(limit, path, needed, whole));
    }

    private Optional<Subplan> plan(LogicalLimit limit, LimitPath path, Set<Column> needed, Limited whole) {
        Subplan side = planner.apply(path.rows(), Set.copyOf(path.rows().columns()));
        double matchRate =
                Math.min(1, whole.input().estimate().rows() / side.estimate().rows());
        // A limit without a sort stops its probe side early anyway, so a cut can save only a build side.
        double rows = Math.min(
                side.estimate().rows(),
                path.order().isEmpty() ? largestBuildSide(whole.input().plan()) : Double.MAX_VALUE);
        List<Long> sizes = cutSizes(limit, path, matchRate, rows);
        if (sizes.isEmpty()) {
            return Optional.empty();
        } else if (!isScan(path.rows())) {
            return matchRate >= MIN_MATCH_RATE_TO_SHARE && isGrouping(path.rows())
                    ? sharing(path, needed)
                    : Optional.empty();
        }
        List<Column> columns = Lists.filter(whole.output().plan().columns(), needed::contains);
        List<PhysicalPlan> plans = new ArrayList<>();
        double wholeCost = whole.input().cost();
        for (long size : sizes) {
            Limited attempt = asWritten.apply(path.replacing(path.cut(0, size, context.columns())), needed);
            double budget = plans.isEmpty()
                    ? MAX_COST_SHARE * wholeCost
                    : MAX_SECOND_COST_SHARE * wholeCost - readCost(side.plan());
            if (attempt.input().cost() + readCost(attempt.input().plan()) > budget) {
                break;
            }
            plans.add(attempt.output().selecting(columns));
        }
        if (plans.isEmpty()) {
            return Optional.empty();
        }
        context.fired(Rule.SPECULATIVE_LIMIT);
        plans.add(whole.output().selecting(columns));
        Estimate estimate = whole.output().estimate();
        return Optional.of(
                new Subplan(new PhysicalRestart(List.copyOf(plans), limit.count(), estimate.rows()), estimate, 0));
    }

    /** Without a sort, a larger cut costs next to nothing and lets the probe side stop sooner, so only the largest is tried. */
    private static List<Long> cutSizes(LogicalLimit limit, LimitPath path, double matchRate, double rows) {
        double first = Math.ceil((SLACK * (double) LimitPath.wantedRows(limit) + EXTRA_ROWS) / matchRate);
        List<Long> sizes = Stream.of(first, GROWTH * first)
                .filter(size -> rows >= MIN_ROWS && size * MIN_REDUCTION <= rows)
                .map(Double::longValue)
                .toList();
        return path.order().isEmpty() && sizes.size() > 1 ? sizes.subList(1, 2) : sizes;
    }

    /** Materializes a grouping once for all attempts, and plans the limit over that. */
    private Optional<Subplan> sharing(LimitPath path, Set<Column> needed) {
        int id = context.columns().nextId();
        List<Column> columns = path.rows().columns();
        LogicalPlan reader = new LogicalSharedScan(
                id, new Alias(SHARED_NAME, context.columns().nextId()), columns, columns);
        return Optional.of(planner.apply(new LogicalWith(id, SHARED_NAME, path.rows(), path.replacing(reader)), needed))
                .filter(shared -> ((PhysicalWith) shared.plan()).body() instanceof PhysicalRestart);
    }

    private static boolean mayRestart(LogicalLimit limit, LimitPath path) {
        return !LogicalPlans.isVolatile(limit)
                // The selectivity of a HAVING is a mere guess, and so then is the match rate.
                && havingCount(limit) == havingCount(path.rows())
                && LogicalPlans.nodes(path.rows()).stream()
                        .flatMap(node -> node.expressions().stream())
                        .noneMatch(Conditions::needsGuard)
                && LogicalPlans.nodes(limit.input()).stream()
                        .allMatch(node -> mayRunAgain(node, !path.order().isEmpty()));
    }

    private static boolean mayRunAgain(LogicalPlan node, boolean ordered) {
        if (node instanceof LogicalScan scan) {
            TableSource table = scan.source();
            // A write looks for a repeated key in an addressed table, and seldom finds one, whatever the estimate is.
            // An attempt at a top-N reads the keys of whole tables, which only a columnar one makes cheap.
            return !table.fields().contains(Table.ADDRESS)
                    && (!ordered
                            || table.rowCount() < MIN_ROWS
                            || table.isInMemory()
                            || table.addressed().isPresent());
        }
        // Each level of nested restarts would multiply the plan's size.
        return !(node instanceof LogicalLimit && LimitPath.hasJoin(node));
    }

    /** Whether the plan only reads, filters and projects rows. */
    private static boolean isScan(LogicalPlan plan) {
        return plan.inputs().isEmpty()
                || ((plan instanceof LogicalFilter
                                || plan instanceof LogicalProject
                                || plan instanceof LogicalSetOperation)
                        && plan.inputs().stream().allMatch(SpeculativeLimit::isScan));
    }

    /** Whether the plan's rows come from an operator that has materialized them, so that a copy adds little. */
    private static boolean isGrouping(LogicalPlan plan) {
        return (plan instanceof LogicalFilter || plan instanceof LogicalProject)
                ? isGrouping(plan.inputs().get(0))
                : plan instanceof LogicalAggregate || plan instanceof LogicalWindow;
    }

    private static long havingCount(LogicalPlan plan) {
        return LogicalPlans.nodes(plan).stream()
                .filter(node -> node instanceof LogicalFilter && isGrouping(node))
                .count();
    }

    /**
     * The cost of reading the tables that are joined to the cut. The cost model charges files only for the rows that pass their
     * runtime filters, but those are scattered over all their pages.
     */
    private static double readCost(PhysicalPlan plan) {
        if (plan instanceof PhysicalScan scan) {
            TableSource table = scan.source();
            return table.isInMemory() || table instanceof PagedSource
                    ? 0
                    : (double) table.rowCount() * CostModel.width(scan.fields().keySet()) * CostModel.READ_VALUE;
        } else if (plan instanceof PhysicalSharedScan) {
            return plan.rows() * CostModel.width(plan.columns()) * CostModel.READ_VALUE;
        }
        return plan instanceof PhysicalSort || plan instanceof PhysicalLimit
                ? 0
                : plan.inputs().stream().mapToDouble(SpeculativeLimit::readCost).sum();
    }

    private static double largestBuildSide(PhysicalPlan plan) {
        return PhysicalPlans.nodes(plan, PhysicalJoin.class).stream()
                .mapToDouble(join -> (join.search().lookup() == null ? join.build() : join.probe()).rows())
                .max()
                .orElse(0);
    }
}
