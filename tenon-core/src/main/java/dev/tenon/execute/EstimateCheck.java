package dev.tenon.execute;

import dev.tenon.backend.Replanner;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Misestimate;
import dev.tenon.profile.QueryProfile;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides whether a count is so far from its estimate that planning again can pay. Sizes are in batches, the unit of the
 * executor's work.
 */
final class EstimateCheck {
    /** Smaller errors are common, and seldom change which plan is best. */
    private static final double MAX_ERROR = 8;
    /** An input that is smaller than its estimate only makes the plan cheaper, so this many times more must be left to gain. */
    private static final int OVERESTIMATE_FACTOR = 8;
    /** Collecting and indexing a row takes about as long as scanning this many. */
    private static final int ROWS_PER_BUILD_ROW = 8;
    /** Another plan must still read the keys of a table, and can spare only what its runtime filters reject. */
    private static final double SPARED_SHARE_OF_SCAN = 0.25;
    /** A lookup in an index takes about as long as scanning this many rows. */
    private static final int ROWS_PER_LOOKUP = 64;
    /** A smaller input is simply finished: that takes a few milliseconds, and gives its exact count. */
    private static final int MIN_ABANDONED_BATCHES = 32;
    /** The same for the rows of a join that are not collected, which cost far less. */
    private static final int MIN_STREAMED_BATCHES = 256;
    /** A join that streams is abandoned only if it gives this many rows for each that its pipeline reads. */
    private static final int MIN_FAN_OUT = 4;
    /** An input that is further along than this is finished, so that its work is not lost. */
    private static final double MAX_ABANDONED_PROGRESS = 0.25;

    private final QueryProfile profile;
    private final Replanner replanner;
    private final double batchRows;
    private final double workPerJoin;
    private final int threads;

    EstimateCheck(QueryProfile profile, Replanner replanner, Settings settings) {
        this.profile = profile;
        this.replanner = replanner;
        this.batchRows = settings.get(Setting.BATCH_SIZE);
        this.workPerJoin = settings.get(Setting.REPLANNING_BATCHES) * batchRows;
        this.threads = settings.get(Setting.THREADS);
    }

    /**
     * Checks a finished input. The estimate is from before runtime filters, and those skip rows uncounted as well, so a count
     * that they have reduced can show only that the estimate was too low.
     */
    Optional<Misestimate> ofFinished(PhysicalPlan input, long rows) {
        double unfiltered = (double) rows / passedShare(input);
        boolean tooLow = unfiltered > MAX_ERROR * input.rows();
        boolean tooHigh = MAX_ERROR * (double) Math.max(1, rows) < input.rows()
                && PhysicalPlans.filtersFromOutside(input).isEmpty();
        return tooLow || tooHigh ? Optional.of(new Misestimate(input, rows, unfiltered, 1)) : Optional.empty();
    }

    /** Whether the pipeline has only just begun. The rows of its first batches may be all that a small table has. */
    boolean isEarly(Pipeline pipeline) {
        return pipeline.reportedProgress() <= MAX_ABANDONED_PROGRESS
                || (double) pipeline.reportedSourceRows() <= threads * batchRows;
    }

    /** Whether the pipeline has output enough for {@link #ofRunning} to find anything. */
    boolean isLarge(long rows) {
        return (double) rows >= MIN_ABANDONED_BATCHES * batchRows;
    }

    /** Checks the rows that a running pipeline is projected to give: those that its stage collects, and those of its joins. */
    Optional<Misestimate> ofRunning(QueryStage stage, Pipeline pipeline) {
        PhysicalPlan collected = stage.plan;
        while (collected instanceof PhysicalProject project) {
            collected = project.input();
        }
        for (PhysicalPlan node : correctable(stage)) {
            Misestimate projection = projection(node, pipeline, 1);
            double rows = (double) projection.rows();
            boolean costly = (stage.input != null && node == collected)
                    || (rows >= MIN_STREAMED_BATCHES * batchRows
                            && rows >= MIN_FAN_OUT * (double) pipeline.reportedSourceRows());
            // With less than half of the estimate seen, the rows may merely lie together at the start of the table.
            if (costly
                    && isLarge(projection.rows())
                    && 2 * rows >= node.rows()
                    && projection.unfilteredRows() > MAX_ERROR * node.rows()) {
                return Optional.of(projection);
            }
        }
        return Optional.empty();
    }

    /** The scans and joins of an abandoned pipeline that were set to exceed their estimates. Its tasks must be closed. */
    List<Misestimate> ofAbandoned(QueryStage stage, Pipeline pipeline) {
        return Lists.filter(
                Lists.map(correctable(stage), node -> projection(node, pipeline, passedShare(node))),
                projection -> projection.unfilteredRows() > projection.node().rows());
    }

    /**
     * Whether the joins around the cause have far more work left than it takes to plan all {@code unfinished} nodes, which are
     * listed from the top.
     */
    boolean isWorthPlanning(List<PhysicalPlan> unfinished, Misestimate cause) {
        List<PhysicalPlan> joins = Lists.filter(unfinished, PhysicalJoin.class::isInstance);
        List<PhysicalPlan> readers = Lists.filter(joins, join -> contains(join, cause.node()));
        double growth = Math.max(1, cause.unfilteredRows() / cause.node().rows());
        double work = ROWS_PER_BUILD_ROW * cause.unfilteredRows();
        for (PhysicalPlan node : unfinished) {
            // Any join may read a WITH item.
            if (readers.isEmpty() || contains(readers.get(0), node)) {
                work += workOf(node, readers.isEmpty() || contains(node, cause.node()) ? growth : 1);
            }
        }
        long reordered = joins.stream()
                .filter(join -> replanner.canReorder((PhysicalJoin) join))
                .count();
        return reordered > 0 && work >= (growth > 1 ? 1 : OVERESTIMATE_FACTOR) * (double) reordered * workPerJoin;
    }

    /** In scanned rows, if a join's rows are {@code growth} times their estimate. */
    private static double workOf(PhysicalPlan node, double growth) {
        if (!(node instanceof PhysicalJoin join)) {
            return SPARED_SHARE_OF_SCAN * scannedRows(node);
        }
        return join.search().lookup() == null
                ? growth * join.rows()
                : growth * (join.rows() + ROWS_PER_LOOKUP * join.probe().rows()) - workOf(lookedUp(join.build()), 1);
    }

    private static boolean contains(PhysicalPlan tree, PhysicalPlan node) {
        return tree == node || tree.inputs().stream().anyMatch(input -> contains(input, node));
    }

    private static PhysicalPlan lookedUp(PhysicalPlan inner) {
        return inner.inputs().isEmpty() ? inner : lookedUp(inner.inputs().get(0));
    }

    private static double scannedRows(PhysicalPlan node) {
        if (node instanceof PhysicalScan scan && scan.lookup() == null) {
            return (double) scan.source().rowCount();
        }
        return node.inputs().isEmpty() ? node.rows() : 0;
    }

    /** The nodes for which the next plan can take a projected count. */
    private List<PhysicalPlan> correctable(QueryStage stage) {
        return Lists.filter(
                PhysicalPlans.nodes(stage.plan),
                node -> node instanceof PhysicalScan
                        || (node instanceof PhysicalJoin join && replanner.canReorder(join)));
    }

    private Misestimate projection(PhysicalPlan node, Pipeline pipeline, double passedShare) {
        long rows = pipeline.reportedRows(profile.of(node));
        double progress = pipeline.reportedProgress();
        return new Misestimate(node, rows, progress > 0 ? (double) rows / progress / passedShare : 0, progress);
    }

    /**
     * The share of the node's rows that passed the runtime filters from outside it. Filters on several of its scans mostly
     * reject the same joined rows, so only the most reduced scan counts.
     */
    private double passedShare(PhysicalPlan node) {
        Set<Integer> outside = PhysicalPlans.filtersFromOutside(node);
        double least = 1;
        for (PhysicalPlan user : outside.isEmpty() ? List.<PhysicalPlan>of() : PhysicalPlans.nodes(node)) {
            double share = 1;
            for (RuntimeFilter filter : PhysicalPlans.filtersUsed(user)) {
                share *= profile.of(user)
                        .filter(filter)
                        .filter(work -> outside.contains(filter.id()))
                        .map(work -> 1 - (double) work.rejected() / (double) (1 + work.tested() + work.bypassed()))
                        .orElse(1.0);
            }
            least = Math.min(least, share);
        }
        return least;
    }
}
