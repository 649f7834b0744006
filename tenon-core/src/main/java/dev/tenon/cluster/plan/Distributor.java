package dev.tenon.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.backend.QueryContext;
import dev.tenon.cluster.task.PartitionFunction;
import dev.tenon.cluster.task.Routing;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.PhysicalPlan.Aggregate;
import dev.tenon.plan.PhysicalPlan.Join;
import dev.tenon.plan.PhysicalPlan.Limit;
import dev.tenon.plan.PhysicalPlan.Scan;
import dev.tenon.plan.PhysicalPlan.SharedScan;
import dev.tenon.plan.PhysicalPlan.Sort;
import dev.tenon.plan.PhysicalPlan.UnionAll;
import dev.tenon.plan.PhysicalPlan.Values;
import dev.tenon.plan.PhysicalPlan.Window;
import dev.tenon.plan.PhysicalPlan.With;
import dev.tenon.plan.PhysicalPlans;
import dev.tenon.plan.Recursion;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes a physical plan from its leaves up. Each node is added to the {@link OpenFragment} of its input or, if it needs its
 * rows elsewhere, has that run as a stage and begins a new one.
 */
public final class Distributor {
    private final PhysicalPlan plan;
    private final QueryContext context;
    private final HintLog hints;
    private final Stages stages;
    private final ColumnFactory columns = ColumnFactory.afterPlanning();
    /** One for the whole query, so that one shuffle can serve for a later one. */
    private final PartitionFunction function;
    /** Null if this is the forecast. */
    private final @Nullable Distributor forecast;

    private final IdentityHashMap<PhysicalPlan, OpenFragment> fragments = new IdentityHashMap<>();
    private final Map<Integer, Output> definitions = new HashMap<>();

    private Distributor(
            PhysicalPlan plan,
            QueryContext context,
            ClusterSize cluster,
            HintLog hints,
            StageRunner runner,
            @Nullable Distributor forecast) {
        Sizing sizing = new Sizing(cluster, context.settings().get(Setting.CLUSTER_TASKS));
        this.plan = plan;
        this.context = context;
        this.hints = hints;
        this.stages = new Stages(runner, sizing);
        this.forecast = forecast;
        this.function = PartitionFunction.ofShuffle(sizing.lanesFor(PhysicalPlans.nodes(plan).stream()
                .flatMap(node -> PhysicalPlans.inputs(node).stream())
                .mapToDouble(PhysicalPlan::rows)
                .max()
                .orElse(0)));
    }

    /** One that goes by estimates alone, and tells the hints what will become of them. */
    public static Distributor forecasting(PhysicalPlan plan, QueryContext context, ClusterSize cluster, HintLog hints) {
        Distributor forecast = new Distributor(plan, context, cluster, hints, new Forecast(), null);
        forecast.flow(plan);
        return forecast;
    }

    /** One that runs the same plan, and has this one's forecast of the inputs that it has not come to yet. */
    public Distributor running(StageRunner runner) {
        return new Distributor(plan, context, stages.sizing().cluster(), new HintLog(), runner, this);
    }

    /** Runs all stages but the last, and returns that. {@code routing} may depend on the rows that it reads or gives. */
    public Stage lastStage(DoubleFunction<Routing> routing) {
        OpenFragment fragment = flow(plan);
        return stages.plan(fragment, routing.apply(Math.max(fragment.rows(), fragment.weight())), List.of());
    }

    /** Those so far, each at the position of its number. */
    public List<Stage> plannedStages() {
        return List.copyOf(stages.all());
    }

    OpenFragment flow(PhysicalPlan node) {
        OpenFragment known = fragments.get(node);
        if (known == null) {
            context.cancellation().check();
            known = distribute(node);
            fragments.put(node, known);
        }
        return known;
    }

    /** What {@link #flow} is expected to give. It runs nothing. */
    OpenFragment expected(PhysicalPlan node) {
        return forecast == null ? flow(node) : forecast.flow(node);
    }

    boolean isRunning() {
        return forecast != null;
    }

    Stages stages() {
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

    DistributionHints wishesOf(Join join) {
        return new DistributionHints(join, settings(), context.environment(), hints);
    }

    /** For a side of a join that keeps its rows without a partner, or does not. */
    Routing.NullKeys nullKeys(boolean kept) {
        if (!kept) {
            return Routing.NullKeys.DROPPED;
        }
        return settings().get(Setting.SKEW_HANDLING) ? Routing.NullKeys.SET_ASIDE : Routing.NullKeys.HASHED;
    }

    private OpenFragment distribute(PhysicalPlan node) {
        if (node instanceof Scan scan) {
            return Scans.flow(scan, stages);
        } else if (node instanceof Values values) {
            return OpenFragment.whole(new Values(values.columns(), values.values(), values.rows()), values.rows());
        } else if (node instanceof Join join) {
            return join.algorithm() == JoinAlgorithm.INDEX_NESTED_LOOP
                    ? new DistributedIndexJoin(this, join).fragment()
                    : new DistributedJoin(this, join).fragment();
        } else if (node instanceof UnionAll union) {
            return OpenFragment.union(Lists.map(union.inputs(), this::flow), union.columns(), union.rows());
        } else if (node instanceof With with && Recursion.readsMaterialized(with.body(), with.id())) {
            return inOneTask(with);
        } else if (node instanceof With with) {
            definitions.put(with.id(), stages.write(flow(with.definition()), Routing.inPlace(), with.runtimeFilters()));
            return flow(with.body());
        } else if (node instanceof SharedScan scan) {
            return requireNonNull(definitions.get(scan.id())).inPlace(scan);
        }
        return overInput(node, flow(PhysicalPlans.inputs(node).get(0)));
    }

    /** A recursion runs in one task, and can read only rows that this task holds. */
    private static OpenFragment inOneTask(PhysicalPlan plan) {
        List<SplitGroup> leaves = Lists.map(
                Lists.filter(
                        PhysicalPlans.nodes(plan),
                        node -> PhysicalPlans.inputs(node).isEmpty()),
                leaf -> SplitGroup.of(leaf, InputSplit.WHOLE, SplitGroup.LOOSE, leaf.rows(), ""));
        return new OpenFragment(plan, List.of(SplitGroup.merged(leaves)), null, plan.rows());
    }

    private OpenFragment overInput(PhysicalPlan node, OpenFragment input) {
        Groupings groupings = new Groupings(stages, function, columns);
        if (node instanceof Aggregate aggregate) {
            return groupings.aggregate(aggregate, input);
        } else if (node instanceof Window window) {
            return groupings.window(window, input);
        } else if (node instanceof PhysicalPlan.Distribute distribute) {
            return groupings.distribute(distribute.keys(), input);
        } else if (node instanceof Sort sort) {
            return new Orderings(stages).sort(sort, input);
        }
        return node instanceof Limit limit ? new Orderings(stages).limit(limit, input) : input.then(node);
    }
}
