package dev.tenon.execute;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.execute.join.JoinState;
import dev.tenon.execute.join.SharedBuild;
import dev.tenon.execute.join.lookup.IndexNestedLoopJoin;
import dev.tenon.execute.join.lookup.InnerSide;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.execute.scan.FilterValues;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Compiles joins into pipelines. A colocated join and its subtree are compiled once per bucket. A bucket starts only when an
 * earlier one has finished, so no more buckets are in memory than there are threads.
 */
final class JoinCompiler {
    private final PlanCompiler plans;
    private final EventGraph graph;
    private final FilterWiring filters;
    private final PrebuiltInputs prebuilt;
    private Bucket bucket = Bucket.ALL;

    /**
     * The bucket that is being compiled.
     *
     * @param after the events that its scans depend on
     * @param shared the joins that are not colocated, which all buckets pass through
     */
    record Bucket(int number, List<PipelineEvent> after, IdentityHashMap<PhysicalJoin, Built> shared) {
        static final Bucket ALL = new Bucket(Tablet.ANY, List.of(), new IdentityHashMap<>());
    }

    record Built(JoinState state, PipelineEvent ready) {}

    JoinCompiler(PlanCompiler plans, EventGraph graph, FilterWiring filters, PrebuiltInputs prebuilt) {
        this.prebuilt = prebuilt;
        this.plans = plans;
        this.graph = graph;
        this.filters = filters;
    }

    Bucket bucket() {
        return bucket;
    }

    List<Pipeline> compile(PhysicalJoin join, OperatorContext context) {
        Optional<SharedBuild> given = prebuilt.builds().apply(join);
        if (given.isPresent()) {
            List<Pipeline> probes = plans.compile(join.probe());
            probes.forEach(probe -> probe.append(() -> given.get().newProbe(context), context.profile(), true));
            return probes;
        } else if (join.algorithm() == JoinAlgorithm.INDEX_NESTED_LOOP) {
            return indexJoin(join, context);
        } else if (join.isColocated() && bucket.number() == Tablet.ANY) {
            return byBucket(join, context);
        } else if (!join.isColocated() && bucket.number() != Tablet.ANY) {
            return probe(
                    join,
                    bucket.shared().computeIfAbsent(join, unused -> in(Bucket.ALL, () -> build(join, true))),
                    context);
        }
        Built built = build(join, false);
        JoinState state = built.state();
        List<Pipeline> probes = probe(join, built, context);
        List<Pipeline> first = graph.start(state::firstPostProbe, 0, context, probes);
        List<Pipeline> second = graph.releasing(graph.start(state::secondPostProbe, 0, context, first), state::release);
        return Stream.of(probes, first, second).flatMap(List::stream).toList();
    }

    private Built build(PhysicalJoin join, boolean shared) {
        OperatorContext context = plans.contextOf(join);
        Map<RuntimeFilter, BuildKeys> made = FilterWiring.unpublished(join.runtimeFilters());
        JoinState state = new JoinState(join, made, shared, plans.streamsToResult(), context);
        Supplier<List<Pipeline>> input = () -> plans.drain(join.build(), state.buildSink(), context);
        PipelineEvent collected = shared || bucket.number() != Tablet.ANY
                ? graph.add(context.event(state::collect), input.get())
                : graph.materialize(join.build(), input, state, context);
        filters.register(made, collected);
        return new Built(state, graph.add(context.event(state::build), List.of(collected)));
    }

    private List<Pipeline> probe(PhysicalJoin join, Built built, OperatorContext context) {
        List<Pipeline> probes = plans.compile(join.probe());
        for (Pipeline probe : probes) {
            probe.append(built.state()::newProbe, context.profile(), true);
            probe.dependOn(List.of(built.ready()));
        }
        return probes;
    }

    private List<Pipeline> byBucket(PhysicalJoin join, OperatorContext context) {
        IdentityHashMap<PhysicalJoin, Built> shared = new IdentityHashMap<>();
        List<Pipeline> all = new ArrayList<>();
        List<PipelineEvent> ends = new ArrayList<>();
        int atOnce = context.scheduler().threads();
        for (int number = 0; number < bucketCount(join); number++) {
            List<PipelineEvent> after = number < atOnce ? List.of() : List.of(ends.get(number - atOnce));
            List<Pipeline> pipelines = in(new Bucket(number, after, shared), () -> compile(join, context));
            ends.add(graph.add(PipelineEvent.of(() -> {}), pipelines));
            all.addAll(pipelines);
        }
        return graph.releasing(
                all, () -> shared.values().forEach(built -> built.state().release()));
    }

    private static int bucketCount(PhysicalPlan plan) {
        return plan instanceof PhysicalScan scan
                ? ((PartitionedSource) scan.source()).layout().bucketing().count()
                : bucketCount(plan.inputs().get(0));
    }

    private <T> T in(Bucket other, Supplier<T> compilation) {
        Bucket before = bucket;
        bucket = other;
        T compiled = compilation.get();
        bucket = before;
        return compiled;
    }

    private List<Pipeline> indexJoin(PhysicalJoin join, OperatorContext context) {
        List<PipelineEvent> after = new ArrayList<>();
        List<JoinState> small = new ArrayList<>();
        InnerSide inner = innerSide(join.build(), after, small);
        IndexNestedLoopJoin run = new IndexNestedLoopJoin(join, inner, context);
        after.add(graph.materialize(
                join.probe(), () -> plans.drain(join.probe(), run.outerSink(), context), run, context));
        HashJoinFallback fallback = new HashJoinFallback(join, run, inner, plans.streamsToResult(), context);
        List<Pipeline> rescans =
                Lists.concat(graph.start(() -> run, join.rows(), context, after), fallback.compile(graph, after));
        // An empty pipeline, not an event, since the query must not end before the last counters are recorded.
        Supplier<Source> end = () -> {
            run.finish();
            fallback.release();
            small.forEach(JoinState::release);
            return Source.NONE;
        };
        return Stream.concat(rescans.stream(), graph.start(end, 0, context, rescans).stream())
                .toList();
    }

    /**
     * Compiles the inner side of an index join. Adds the events that it depends on to {@code after}, and its own joins to
     * {@code small}.
     */
    private InnerSide innerSide(PhysicalPlan plan, List<PipelineEvent> after, List<JoinState> small) {
        OperatorContext context = plans.contextOf(plan);
        context.profile().add(Counter.OUTPUT_ROWS, 0);
        if (plan instanceof PhysicalScan scan) {
            Map<RuntimeFilter, FilterValues> keys = filters.subscribe(scan);
            after.addAll(filters.producersOf(scan.runtimeFilters()));
            return new InnerSide(scan, keys, context);
        } else if (plan instanceof PhysicalJoin join) {
            Optional<SharedBuild> given = prebuilt.builds().apply(join);
            if (given.isPresent()) {
                return innerSide(join.probe(), after, small)
                        .then(() -> given.get().newProbe(context), context.profile());
            }
            Built built = build(join, true);
            after.add(built.ready());
            small.add(built.state());
            return innerSide(join.probe(), after, small).then(built.state()::newProbe, context.profile());
        }
        return innerSide(plan.inputs().get(0), after, small)
                .then(PlanCompiler.operators(plan, context), context.profile());
    }
}
