package dev.tenon.optimize.join.cost;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.estimate.ColumnEstimate;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.graph.JoinMethod;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalPlans;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The cost of a join tree. The unit is one probe of a hash table that fits in the cache.
 *
 * <p>A join's runtime filters reduce the scans on its probe side, and so the cost of everything between. A tree is
 * therefore costed top-down, carrying those filters along. This is what makes it cheap to build on a selective side and
 * to probe with a grouped subquery.
 */
public final class CostModel {
    /** Decoding one column of one row. */
    public static final double READ_VALUE = 0.3;
    /** Putting a row into a hash table, or starting a group, before its columns are counted. */
    public static final double BUILD_ROW = 4;

    private static final double OUTPUT_ROW = 0.5;
    private static final double GATHER_WORD = 0.3;
    /**
     * Carrying one word that an earlier join added. It breaks ties by joining wide tables last, so that rows can be
     * aggregated before they get those columns.
     */
    private static final double CARRY_WORD = 0.005;

    private static final double TEST_PAIR = 0.25;
    /** Restarting the scan of the build side in a nested loop. */
    private static final double RESCAN = 20;
    /** One step of a binary search, or of a sort for one row. */
    private static final double SEARCH_STEP = 0.5;
    /** Writing one word to disk and reading it back. */
    private static final double SPILL_WORD = 2;
    /** The assumed selectivity of an inequality. */
    private static final double INEQUALITY_SHARE = 0.25;
    /** The fewest build rows assumed for a nested loop, since an underestimate makes it quadratic. */
    private static final double MIN_LOOPED_ROWS = 16;
    /** Testing a row against a runtime filter, which is far smaller than its hash table. */
    private static final double TEST_FILTER = 0.3;
    /** A scan switches off a runtime filter that passes a larger share of its rows. */
    private static final double MAX_USEFUL_SHARE = 0.75;
    /** The number of rows at which a hash table about fills a core's cache. */
    private static final double CACHED_ROWS = 1 << 15;
    /** The extra cost of every access for each doubling beyond that size. */
    private static final double MISS_PER_DOUBLING = 0.3;

    private final Function<Column, Long> filterReach;
    private final @Nullable TransferSchedule transfers;
    private final IndexJoins indexes;
    private final IdentityHashMap<JoinTree.Leaf, JoinTree> groupedInputs;

    /**
     * A runtime filter from the relations {@code source} that keeps {@code share} of the rows of {@code relations}.
     * {@code next} links to the filters from higher joins.
     */
    private record RuntimeFilterEffect(
            long source,
            long relations,
            double share,
            @Nullable RuntimeFilterEffect next) {}

    /** {@code filterReach} gives the relations whose scans a runtime filter on a column would reach. */
    public CostModel(Function<Column, Long> filterReach, IndexJoins indexes) {
        this(filterReach, indexes, null, new IdentityHashMap<>());
    }

    private CostModel(
            Function<Column, Long> filterReach,
            IndexJoins indexes,
            @Nullable TransferSchedule transfers,
            IdentityHashMap<JoinTree.Leaf, JoinTree> groupedInputs) {
        this.groupedInputs = groupedInputs;
        this.indexes = indexes;
        this.filterReach = filterReach;
        this.transfers = transfers;
    }

    /** A model of the remaining costs after these predicate transfers, whose own cost it excludes. */
    public CostModel after(TransferSchedule schedule) {
        return new CostModel(filterReach, indexes, schedule, groupedInputs);
    }

    /** A model in which these leaves are aggregations of trees, into which the runtime filters on their keys pass. */
    public CostModel withGroupings(IdentityHashMap<JoinTree.Leaf, JoinTree> inputs) {
        return new CostModel(filterReach, indexes, transfers, inputs);
    }

    /** The cost of grouping rows, with keys and results in these columns. */
    public static double grouping(double rows, double groups, Collection<Column> columns) {
        return (rows * (1 + GATHER_WORD * width(columns)) + groups * (BUILD_ROW + width(columns)))
                * cachePenalty(groups);
    }

    /** The cost of an access to a hash table of this many rows, relative to one that fits in the cache. */
    public static double cachePenalty(double rows) {
        return rows <= CACHED_ROWS ? 1 : 1 + MISS_PER_DOUBLING * Math.log(rows / CACHED_ROWS) / Math.log(2);
    }

    /** The width of a row of these columns in 8-byte words. A string is assumed to take three. */
    public static double width(Collection<Column> columns) {
        return columns.stream()
                .mapToDouble(column -> switch (column.type().storage()) {
                    case LONG, DOUBLE -> 1;
                    case WIDE -> 2;
                    case BYTES -> 3;
                })
                .sum();
    }

    public double of(JoinTree tree) {
        return cost(tree, null);
    }

    private double cost(JoinTree tree, @Nullable RuntimeFilterEffect above) {
        double share = share(above, tree.relations(), 0);
        return tree.match(
                leaf -> leafCost(leaf, share) + groupedInputCost(leaf, above), node -> joinCost(node, above, share));
    }

    private double groupedInputCost(JoinTree.Leaf leaf, @Nullable RuntimeFilterEffect above) {
        JoinTree input = groupedInputs.get(leaf);
        return input == null ? 0 : cost(input, above);
    }

    private double leafCost(JoinTree.Leaf leaf, double share) {
        if (transfers != null && transfers.isMaterialized(leaf)) {
            return 0;
        }
        return leaf.subplan().cost() * share
                + (share < 1 ? leaf.estimate().rows() * TEST_FILTER : 0)
                + indexes.scanCost(leaf, share).orElse(0);
    }

    private double joinCost(JoinTree.Node node, @Nullable RuntimeFilterEffect above, double share) {
        if (node.method().lookup() != null) {
            double outerRows =
                    node.probe().estimate().rows() * share(above, node.probe().relations(), 0);
            return cost(node.probe(), above)
                    + indexes.lookupCost(node, outerRows)
                    + smallSides(node.build())
                    + output(node, share);
        }
        RuntimeFilterEffect onProbe = withFiltersOf(node, above);
        double probeRows =
                node.probe().estimate().rows() * share(onProbe, node.probe().relations(), 0);
        double buildRows =
                node.build().estimate().rows() * share(above, node.build().relations(), 0);
        return cost(node.probe(), onProbe)
                + cost(node.build(), above)
                + search(node, probeRows, buildRows)
                + PatternCosts.ofRescans(node, probeRows, buildRows)
                + output(node, share);
    }

    /** The cost of building the hash tables that looked-up rows are joined to. */
    private double smallSides(JoinTree inner) {
        return inner instanceof JoinTree.Node node
                ? smallSides(node.probe())
                        + cost(node.build(), null)
                        + search(node, 0, node.build().estimate().rows())
                : 0;
    }

    /** The cost of finding the pairs. */
    private static double search(JoinTree.Node node, double probeRows, double buildRows) {
        JoinMethod method = node.method();
        double building = buildRows * (BUILD_ROW + node.build().width());
        double words = probeRows * (1 + node.probe().width())
                + buildRows * (1 + node.build().width());
        double looped = isOneRow(node.build()) ? 1 : Math.max(MIN_LOOPED_ROWS, buildRows);
        int bounds = method.inequalities().size();
        if (!method.alternatives().isEmpty()) {
            return (probeRows * JoinArm.combinations(method.alternatives())
                            + building * JoinArm.combinationsPerBuildRow(method.alternatives()))
                    * cachePenalty(buildRows);
        }
        return switch (method.algorithm()) {
            case HASH, INDEX_NESTED_LOOP -> (probeRows + building) * cachePenalty(buildRows);
            case GRACE_HASH -> (probeRows + building) * cachePenalty(buildRows) + words * SPILL_WORD;
            case SORT_MERGE, ASOF -> probeRows * steps(probeRows) + buildRows * steps(buildRows) + words * BUILD_ROW;
            case RANGE ->
                building
                        + bounds * (probeRows + buildRows) * steps(buildRows)
                        + probeRows * buildRows * Math.pow(INEQUALITY_SHARE, bounds) * TEST_PAIR;
            case BLOCK_NESTED_LOOP -> building + probeRows * looped * TEST_PAIR;
            case NESTED_LOOP -> building + probeRows * (RESCAN + looped * TEST_PAIR);
        };
    }

    private static double steps(double rows) {
        return SEARCH_STEP * Math.log(rows + 1) / Math.log(2);
    }

    /** Whether the tree has at most one row for any data. */
    public static boolean isOneRow(JoinTree tree) {
        return tree instanceof JoinTree.Leaf leaf
                && PhysicalPlans.hasAtMostOneRow(leaf.subplan().plan());
    }

    private @Nullable RuntimeFilterEffect withFiltersOf(JoinTree.Node node, @Nullable RuntimeFilterEffect above) {
        if (node.kind().keepsUnmatchedLeft()) {
            return above;
        }
        Estimate build = node.build().estimate();
        // A filter from above that reduces both sides must not count again through the build keys.
        double buildShare = share(above, node.build().relations(), node.probe().relations());
        RuntimeFilterEffect filters = above;
        long reachedByAll = node.method().keys().size() > 1 ? node.probe().relations() : 0;
        boolean anyUseful = false;
        for (EquiCondition key : node.method().keys()) {
            long reached = RuntimeFilterPlacement.isRepeatable(key.left())
                    ? node.probe().relations()
                    : 0;
            for (Column column : Expressions.columnsOf(key.left())) {
                reached &= filterReach.apply(column);
            }
            reachedByAll &= reached;
            if (reached != 0 && !(key.matchesNull() && hasOneOrigin(node, key))) {
                ColumnEstimate probed = node.probe().estimate().of(key.left());
                double share = build.of(key.right())
                                        .afterRandomFilter(build.rows(), buildShare)
                                        .covers(probed)
                                * (1 - probed.nullShare())
                        + (key.matchesNull() && build.of(key.right()).nullShare() > 0 ? probed.nullShare() : 0);
                anyUseful |= share <= MAX_USEFUL_SHARE;
                filters = share <= MAX_USEFUL_SHARE
                        ? new RuntimeFilterEffect(node.build().relations(), reached, share, filters)
                        : filters;
            }
        }
        double combined = reachedByAll == 0 || anyUseful ? 1 : combinationShare(node, buildShare);
        return combined <= MAX_USEFUL_SHARE
                ? new RuntimeFilterEffect(node.build().relations(), reachedByAll, combined, filters)
                : filters;
    }

    /** The share of the probe rows that pass the filter on all keys together; 1 if there are too many keys to build it. */
    private static double combinationShare(JoinTree.Node node, double buildShare) {
        Estimate probe = node.probe().estimate();
        Estimate build = node.build().estimate();
        List<EquiCondition> keys = node.method().keys();
        double rows = build.rows() * buildShare;
        return rows > probe.rows() * RuntimeFilter.MAX_COSTLY_KEYS_PER_SCANNED_ROW
                ? 1
                : Math.min(rows, build.combinations(Lists.map(keys, EquiCondition::right)))
                        / probe.combinations(Lists.map(keys, EquiCondition::left));
    }

    /** Whether both operands come from one scan, as in the join back to a subquery's domain, which has all the keys. */
    private static boolean hasOneOrigin(JoinTree.Node node, EquiCondition key) {
        return !Collections.disjoint(
                node.probe().estimate().of(key.left()).origins(),
                node.build().estimate().of(key.right()).origins());
    }

    /**
     * The share of the rows of {@code relations} that pass the filters, ignoring filters that also reach {@code
     * excluded}.
     */
    private double share(@Nullable RuntimeFilterEffect filters, long relations, long excluded) {
        double share = 1;
        long counted = excluded;
        for (RuntimeFilterEffect filter = filters; filter != null; filter = filter.next()) {
            if ((filter.relations() & relations) != 0 && (filter.relations() & excluded) == 0) {
                share *= filter.share();
                counted |= filter.source();
            }
        }
        return transfers == null ? share : share * transfers.share(relations, counted);
    }

    /** The cost of producing the output rows. The probe side's columns are not gathered. */
    private static double output(JoinTree.Node node, double share) {
        return node.joined().rows()
                * share
                * (OUTPUT_ROW + GATHER_WORD * node.build().width() + CARRY_WORD * joinedWidth(node.probe()));
    }

    /** The width of the columns that earlier joins have added. */
    private static double joinedWidth(JoinTree probe) {
        return probe instanceof JoinTree.Node node ? node.build().width() + joinedWidth(node.probe()) : 0;
    }
}
