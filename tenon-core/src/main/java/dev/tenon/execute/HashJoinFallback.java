package dev.tenon.execute;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.JoinState;
import dev.tenon.execute.join.lookup.IndexNestedLoopJoin;
import dev.tenon.execute.join.lookup.InnerSide;
import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.MaterializedSource;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Pipeline;
import dev.tenon.execute.pipeline.PipelineEvent;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.scan.BuildKeyReader;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.setting.RuntimeFilterMode;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an index join becomes if its outer rows, which it counts before the first lookup, are too many: one hash join, or a
 * range join for a band. Its pipelines are compiled with those of the lookups, and are empty if the lookups run.
 *
 * <pre>
 * 1. the outer rows' keys become runtime filters
 * 2. Scan inner, with those filters -&gt; build
 * 3. outer rows -&gt; probe
 * </pre>
 *
 * The sides keep their roles, so every kind of join is served. The filters pass all rows that the lookups would fetch.
 */
final class HashJoinFallback {
    private final PhysicalJoin join;
    private final IndexNestedLoopJoin lookups;
    private final InnerSide inner;
    private final boolean streamsToResult;
    private final OperatorContext context;
    private final MaterializedSource outerRows;
    private @Nullable JoinState state;
    private Runnable releaseFilters = () -> {};

    HashJoinFallback(
            PhysicalJoin join,
            IndexNestedLoopJoin lookups,
            InnerSide inner,
            boolean streamsToResult,
            OperatorContext context) {
        this.join = join;
        this.lookups = lookups;
        this.inner = inner;
        this.streamsToResult = streamsToResult;
        this.context = context;
        this.outerRows = new MaterializedSource(context.batchSize());
    }

    /** The pipelines that give the join's rows. They start {@code after} the outer rows are collected. */
    List<Pipeline> compile(EventGraph graph, List<PipelineEvent> after) {
        if (requireNonNull(join.search().lookup()).maxOuterRows() == Long.MAX_VALUE) {
            return List.of();
        }
        Pipeline scan = graph.add(new Pipeline(this::start, inner.scanProfile()), 0, after);
        inner.steps().forEach(step -> scan.append(step.operators(), step.profile(), false));
        Pipeline.endAll(List.of(scan), () -> requireNonNull(state).buildSink().newWriter(), context.profile());
        PipelineEvent built = graph.add(context.event(this::build), List.of(scan));
        Pipeline probe = graph.add(new Pipeline(() -> outerRows, new OperatorProfile()), 0, List.of(built));
        probe.append(() -> requireNonNull(state).newProbe(), context.profile(), true);
        List<Pipeline> first = graph.start(ifChosen(JoinState::firstPostProbe), 0, context, List.of(probe));
        List<Pipeline> second = graph.start(ifChosen(JoinState::secondPostProbe), 0, context, first);
        return List.of(probe, first.get(0), second.get(0));
    }

    /** Called when its pipelines have finished. */
    void release() {
        if (state != null) {
            state.release();
        }
    }

    private Supplier<Source> ifChosen(Function<JoinState, Source> source) {
        return () -> state == null ? Source.NONE : source.apply(state);
    }

    private Source start() {
        List<Chunk> outer = lookups.excessRows().orElse(null);
        if (outer == null) {
            return Source.NONE;
        }
        outerRows.hold(new ChunkedRows(outer, Layouts.types(join.probe().columns())), 0, Long.MAX_VALUE);
        JoinAlgorithm algorithm = join.keys().isEmpty() ? JoinAlgorithm.RANGE : JoinAlgorithm.HASH;
        state = new JoinState(join.withAlgorithm(algorithm), Map.of(), false, streamsToResult, context);
        return inner.scans().apply(new LinkedHashMap<>(filtersOf(outer)));
    }

    private Map<RuntimeFilter, BuildKeys> filtersOf(List<Chunk> outer) {
        Map<RuntimeFilter, BuildKeys> filters = new LinkedHashMap<>();
        if (context.settings().get(Setting.RUNTIME_FILTER_MODE) == RuntimeFilterMode.OFF) {
            return filters;
        }
        Reservation memory = context.reserve("a runtime filter");
        releaseFilters = () -> {
            filters.values().forEach(BuildKeys::release);
            memory.close();
        };
        BuildKeyReader rows = new BuildKeyReader(outer, join.probe().columns(), context.scheduler());
        for (IndexProbe.Key key : requireNonNull(join.search().lookup()).keys()) {
            inner.plan().fields().forEach((column, field) -> {
                if (field == key.field() && key.nulls() == JoinKey.NullRule.NO_MATCH) {
                    RuntimeFilter filter = new RuntimeFilter(-1 - field, column);
                    BuildKeys keys = new BuildKeys(filter.withKeys(List.of(key.value())));
                    keys.addUser(inner.plan(), filter);
                    keys.publish(rows, memory, context);
                    filters.put(filter, keys);
                }
            });
        }
        return filters;
    }

    private void build() {
        if (state != null) {
            releaseFilters.run();
            state.collect();
            state.build();
        }
    }
}
