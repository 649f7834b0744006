package dev.tenon.execute.join;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What all threads share of one join whose build side is held in memory.
 *
 * <pre>buildSink -> build -> newOperator, per probing thread -> owedBuildRows -> release</pre>
 */
public final class HeldJoin {
    private final PhysicalPlan.Join join;
    private final OperatorContext context;
    private final Map<RuntimeFilter, BuildKeys> runtimeFilters;
    private final Reservation memory;
    private final RowCollector collector;
    private @Nullable BuildSide side;
    private @Nullable NullPatterns nullPatterns;
    private boolean @Nullable [] buildMatched;

    public HeldJoin(PhysicalPlan.Join join, Map<RuntimeFilter, BuildKeys> runtimeFilters, OperatorContext context) {
        this.join = join;
        this.context = context;
        this.runtimeFilters = runtimeFilters;
        this.memory = context.reserve("the build side of a join");
        this.collector = new RowCollector(memory);
    }

    public Sink buildSink() {
        return collector;
    }

    /** Indexes the collected rows, and publishes the runtime filters. */
    public void build() {
        Batch rows = collector.takeAsOne(Layouts.types(join.build().columns()), context.scheduler());
        BuildSide built = BuildSide.of(join, join.keys(), rows, memory, context.scheduler());
        List<Column> keyColumns = join.keys().stream().map(JoinKey::build).toList();
        runtimeFilters.forEach((filter, keys) -> {
            BuildKey key = built.keys().get(Layouts.position(filter.column(), keyColumns));
            keys.publish(key.values(), key.range(), memory);
        });
        if (join.kind() == JoinKind.MARK) {
            nullPatterns = new NullPatterns(join, rows, memory);
        }
        if (owesBuildRows()) {
            memory.grow(rows.size());
            buildMatched = new boolean[rows.size()];
        }
        side = built;
    }

    public Operator newOperator() {
        return nullPatterns != null
                ? new MarkJoinOperator(join, side(), nullPatterns, context)
                : new JoinOperator(join, side(), buildMatched, context);
    }

    /** The rest of the result, for the kinds that know it only after the last probe row. */
    public Optional<Source> owedBuildRows() {
        return owesBuildRows() ? Optional.of(new BuildRowSource(join, this, context.batchSize())) : Optional.empty();
    }

    public void release() {
        side = null;
        nullPatterns = null;
        buildMatched = null;
        memory.close();
    }

    BuildSide side() {
        return requireNonNull(side);
    }

    boolean @Nullable [] buildMatched() {
        return buildMatched;
    }

    private boolean owesBuildRows() {
        return join.kind().keepsUnmatchedRight() || join.kind() == JoinKind.RIGHT_SEMI;
    }
}
