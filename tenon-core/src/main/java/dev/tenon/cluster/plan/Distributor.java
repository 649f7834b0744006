package dev.tenon.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.backend.QueryContext;
import dev.tenon.cluster.task.PartitionFunction;
import dev.tenon.cluster.task.Routing;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalDistribute;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalExpand;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalFragment;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.plan.physical.PhysicalRestart;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.plan.physical.PhysicalWorkTableScan;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a physical plan into stages, bottom-up. Each plan node extends the {@link OpenFragment} of its input. If it
 * needs its rows partitioned differently, that fragment runs as a stage, and a new one starts with an exchange.
 *
 * <p>An estimating distributor runs nothing, and serves EXPLAIN. A running one consults it about inputs that have not
 * run yet.
 */
public final class Distributor {
    private final PhysicalPlan plan;
    private final QueryContext context;
    private final HintLog hints;
    private final StageBuilder stages;
    private final ColumnFactory columns = ColumnFactory.afterPlanning();
    /** The one shuffle function of the query, so that a later operator can reuse an earlier shuffle. */
    private final PartitionFunction function;
    /** The estimating distributor of the same plan; null if this is that one. */
    private final @Nullable Distributor estimator;

    private final IdentityHashMap<PhysicalPlan, OpenFragment> fragments = new IdentityHashMap<>();
    private final Map<Integer, StageOutput> definitions = new HashMap<>();

    private Distributor(
            PhysicalPlan plan,
            QueryContext context,
            ClusterSize cluster,
            HintLog hints,
            StageRunner runner,
            @Nullable Distributor estimator) {
        TaskSizing sizing = new TaskSizing(cluster, context.settings().get(Setting.CLUSTER_TASKS));
        this.plan = plan;
        this.context = context;
        this.hints = hints;
        this.stages = new StageBuilder(runner, sizing);
        this.estimator = estimator;
        this.function = PartitionFunction.ofShuffle(sizing.partitionCountFor(PhysicalPlans.nodes(plan).stream()
                .flatMap(node -> node.inputs().stream())
                .mapToDouble(PhysicalPlan::rows)
                .max()
                .orElse(0)));
    }

    /** Distributes the plan from estimates alone, and logs the outcome of each hint. */
    public static Distributor estimating(PhysicalPlan plan, QueryContext context, ClusterSize cluster, HintLog hints) {
        Distributor forecast = new Distributor(plan, context, cluster, hints, new EstimatingStageRunner(), null);
        forecast.distribute(plan);
        return forecast;
    }

    /** A distributor that runs the same plan, and uses this one's estimates for inputs that have not run yet. */
    public Distributor running(StageRunner runner) {
        return new Distributor(plan, context, stages.sizing().cluster(), new HintLog(), runner, this);
    }

    /**
     * Runs all stages but the last, and returns the last. {@code routing} is given the larger of its input and output
     * rows.
     */
    public Stage lastStage(DoubleFunction<Routing> routing) {
        OpenFragment fragment = distribute(plan);
        return stages.plan(fragment, routing.apply(Math.max(fragment.rows(), fragment.weight())), List.of());
    }

    /** The stages planned so far, indexed by stage number. */
    public List<Stage> plannedStages() {
        return List.copyOf(stages.all());
    }

    OpenFragment distribute(PhysicalPlan node) {
        OpenFragment known = fragments.get(node);
        if (known == null) {
            context.cancellation().check();
            known = node.accept(new NodeDistributor());
            fragments.put(node, known);
        }
        return known;
    }

    /** The expected result of {@link #distribute}. Runs nothing. */
    OpenFragment estimate(PhysicalPlan node) {
        return estimator == null ? distribute(node) : estimator.distribute(node);
    }

    boolean isRunning() {
        return estimator != null;
    }

    StageBuilder stages() {
        return stages;
    }

    PartitionFunction function() {
        return function;
    }

    ColumnFactory columns() {
        return columns;
    }

    Settings settings() {
        return context.settings();
    }

    DistributionHints hintsOf(PhysicalJoin join) {
        return new DistributionHints(join, settings(), context.environment(), hints);
    }

    /**
     * The handling of NULL keys on one side of a join; {@code kept} says whether the join preserves its unmatched rows.
     */
    Routing.NullKeys nullKeys(boolean kept) {
        if (!kept) {
            return Routing.NullKeys.DROPPED;
        }
        return settings().get(Setting.SKEW_HANDLING) ? Routing.NullKeys.KEPT_LOCAL : Routing.NullKeys.HASHED;
    }

    /** Distributes one plan node, after its inputs. */
    private final class NodeDistributor implements PhysicalPlan.Visitor<OpenFragment> {
        @Override
        public OpenFragment visitScan(PhysicalScan scan) {
            return ScanSplitter.fragmentOf(scan, stages);
        }

        @Override
        public OpenFragment visitValues(PhysicalValues values) {
            return OpenFragment.singleGroup(
                    new PhysicalValues(values.columns(), values.values(), values.rows()), values.rows());
        }

        @Override
        public OpenFragment visitSharedScan(PhysicalSharedScan scan) {
            return requireNonNull(definitions.get(scan.id())).inPlace(scan);
        }

        @Override
        public OpenFragment visitRecursiveUnion(PhysicalRecursiveUnion union) {
            return unsplit(union);
        }

        @Override
        public OpenFragment visitWorkTableScan(PhysicalWorkTableScan scan) {
            return unsplit(scan);
        }

        @Override
        public OpenFragment visitFilter(PhysicalFilter filter) {
            return distribute(filter.input()).then(filter);
        }

        @Override
        public OpenFragment visitProject(PhysicalProject project) {
            return distribute(project.input()).then(project);
        }

        @Override
        public OpenFragment visitUnnest(PhysicalUnnest unnest) {
            return distribute(unnest.input()).then(unnest);
        }

        @Override
        public OpenFragment visitExpand(PhysicalExpand expand) {
            return distribute(expand.input()).then(expand);
        }

        @Override
        public OpenFragment visitAggregate(PhysicalAggregate aggregate) {
            return grouping().aggregate(aggregate, distribute(aggregate.input()));
        }

        @Override
        public OpenFragment visitWindow(PhysicalWindow window) {
            return grouping().window(window, distribute(window.input()));
        }

        @Override
        public OpenFragment visitSort(PhysicalSort sort) {
            return new SortDistributor(stages).sort(sort, distribute(sort.input()));
        }

        @Override
        public OpenFragment visitLimit(PhysicalLimit limit) {
            return new SortDistributor(stages).limit(limit, distribute(limit.input()));
        }

        @Override
        public OpenFragment visitRestart(PhysicalRestart restart) {
            return new SortDistributor(stages).restart(restart, Distributor.this);
        }

        @Override
        public OpenFragment visitDistribute(PhysicalDistribute distribute) {
            return grouping().distribute(distribute.keys(), distribute(distribute.input()));
        }

        @Override
        public OpenFragment visitJoin(PhysicalJoin join) {
            return join.algorithm() == JoinAlgorithm.INDEX_NESTED_LOOP
                    ? new IndexJoinDistributor(Distributor.this, join).fragment()
                    : new JoinDistributor(Distributor.this, join).fragment();
        }

        @Override
        public OpenFragment visitMultiwayJoin(PhysicalMultiwayJoin join) {
            return new MultiwayJoinDistributor(Distributor.this, join).fragment();
        }

        @Override
        public OpenFragment visitUnionAll(PhysicalUnionAll union) {
            return OpenFragment.union(
                    Lists.map(union.inputs(), Distributor.this::distribute), union.columns(), union.rows());
        }

        @Override
        public OpenFragment visitWith(PhysicalWith with) {
            if (PhysicalPlans.readsWorkTable(with.body(), with.id())) {
                return inOneTask(with);
            }
            definitions.put(
                    with.id(),
                    stages.run(distribute(with.definition()), Routing.unpartitioned(), with.runtimeFilters()));
            return distribute(with.body());
        }

        @Override
        public OpenFragment visitFragment(PhysicalFragment fragment) {
            throw new IllegalArgumentException("The plan is already distributed");
        }

        @Override
        public OpenFragment visitExchange(PhysicalExchange exchange) {
            throw new IllegalArgumentException("The plan is already distributed");
        }

        private GroupingDistributor grouping() {
            return new GroupingDistributor(stages, function, columns);
        }
    }

    /** One task reads the whole leaf. It is copied, since the leaves of fragments are told apart by identity. */
    private static OpenFragment unsplit(PhysicalPlan.NamedLeaf leaf) {
        return OpenFragment.singleGroup(leaf.withRuntimeFilters(leaf.runtimeFilters()), leaf.rows());
    }

    /** Puts a whole subtree into one task, as the step of a recursive CTE can read only that task's rows. */
    private static OpenFragment inOneTask(PhysicalPlan plan) {
        List<SplitGroup> leaves = Lists.map(
                Lists.filter(PhysicalPlans.nodes(plan), node -> node.inputs().isEmpty()),
                leaf -> SplitGroup.of(leaf, InputSplit.WHOLE, SplitGroup.UNPARTITIONED, leaf.rows(), ""));
        return new OpenFragment(plan, List.of(SplitGroup.merged(leaves)), null, plan.rows());
    }
}
