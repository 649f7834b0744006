package dev.tenon.execute.join;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.hash.HashIndex;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.strategy.BlockNestedLoopJoin;
import dev.tenon.execute.join.strategy.HybridHashJoin;
import dev.tenon.execute.join.strategy.InMemoryJoin;
import dev.tenon.execute.join.strategy.JoinStrategy;
import dev.tenon.execute.join.strategy.SortMergeJoin;
import dev.tenon.execute.pipeline.MaterializedInput;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.scan.BuildKeyReader;
import dev.tenon.execute.scan.BuildKeys;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.profile.Counter;
import dev.tenon.setting.Setting;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state of one join that all its tasks share. It chooses a {@link JoinStrategy} once the size of the build side is known.
 *
 * <pre>buildSink -> collect -> build -> newProbe, per probing thread -> firstPostProbe -> secondPostProbe -> release</pre>
 */
public final class JoinState implements MaterializedInput {
    /** About a few splits of a table. */
    private static final int ROWS_TO_KEEP_A_THREAD_BUSY = 1 << 18;
    /** Fewer pairs than this take a nested loop only milliseconds, so they are not worth spreading over threads. */
    private static final double MIN_PAIRS_TO_SHARE = 1 << 22;

    /** Searching this many blocks costs a probe row about as much as sorting it would. */
    private static final int MAX_BLOCKS_FOR_BAND = 16;

    private final PhysicalJoin join;
    private final OperatorContext context;
    private final Map<RuntimeFilter, BuildKeys> runtimeFilters;
    private final BuildSideFactory buildSideFactory;
    private final ChunkStore store;
    private final BuildSink sink;
    private final Reservation filterMemory;
    private final boolean shared;
    private final boolean streamsToResult;
    private @Nullable Supplier<JoinStrategy> choice;
    private volatile @Nullable JoinStrategy strategy;

    /**
     * A {@code shared} join serves many buckets or lookups. Its build side is small and stays in memory, and it has no
     * post-probe output.
     */
    public JoinState(
            PhysicalJoin join,
            Map<RuntimeFilter, BuildKeys> runtimeFilters,
            boolean shared,
            boolean streamsToResult,
            OperatorContext context) {
        this.streamsToResult = streamsToResult;
        this.shared = shared;
        this.join = join;
        this.context = context;
        this.runtimeFilters = runtimeFilters;
        this.buildSideFactory = new BuildSideFactory(join, context);
        this.store =
                context.newStore("a join", join.algorithm() == JoinAlgorithm.GRACE_HASH ? 0 : buildSideFactory.cap());
        this.sink = new BuildSink(buildSideFactory, store, !shared);
        this.filterMemory = context.reserve("a runtime filter");
        context.scheduler().onSuspend(this::unload);
    }

    public Sink buildSink() {
        return sink;
    }

    /** Publishes the runtime filters. */
    @Override
    public List<Chunk> collect() {
        List<Chunk> chunks = sink.takeChunks();
        List<List<Chunk>> partitions = sink.isPartitioning() ? sink.partitions(chunks) : null;
        List<Chunk> all = partitions == null
                ? chunks
                : partitions.stream().flatMap(List::stream).toList();
        BuildKeyReader keys = new BuildKeyReader(all, join.build().columns(), context.scheduler());
        runtimeFilters.forEach((filter, target) -> target.publish(keys, filterMemory, context));
        countBuildScan(Chunk.rows(all));
        choice = () -> partitions == null
                ? choose(chunks, keys)
                : new HybridHashJoin(buildSideFactory, sink.rule().orElseThrow(), partitions, store, streamsToResult);
        return all;
    }

    /** Prepares the collected rows for probing. */
    public void build() {
        strategy = requireNonNull(choice).get();
        choice = null;
    }

    @Override
    public boolean keepsRows() {
        return strategy instanceof InMemoryJoin;
    }

    @Override
    public List<Chunk> takeBack(List<Chunk> collected) {
        if (!(strategy instanceof InMemoryJoin held)) {
            return collected;
        }
        Batch rows = held.side().rows();
        List<Chunk> chunks = new ArrayList<>();
        Parallel.SERIAL.forRanges(
                rows.size(),
                context.batchSize(),
                (from, to) -> store.addCopy(rows.slice(from, to - from, Scratch.HEAP), chunks::add));
        return chunks;
    }

    public Operator newProbe() {
        return strategy().newProbe();
    }

    public Source firstPostProbe() {
        return strategy().firstPostProbe();
    }

    public Source secondPostProbe() {
        return strategy().secondPostProbe();
    }

    public void release() {
        strategy().release();
        strategy = null;
        releaseFilters();
    }

    /** A scan is right without its runtime filters, so those are just dropped. */
    private void unload() {
        if (strategy != null) {
            strategy.unload();
            releaseFilters();
        }
    }

    private void releaseFilters() {
        runtimeFilters.values().forEach(BuildKeys::release);
        filterMemory.close();
    }

    private JoinStrategy choose(List<Chunk> chunks, BuildKeyReader keys) {
        if (join.algorithm() == JoinAlgorithm.SORT_MERGE) {
            return new SortMergeJoin(buildSideFactory, chunks, store);
        }
        Reservation memory = context.reserve("the build side of a join");
        if (shared
                || (!buffersProbeRows(chunks)
                        && (buildSideFactory.tryPin(chunks, buildSideFactory.bytesToHold(chunks), memory)
                                || buildSideFactory.tryPin(chunks, exactBytes(chunks, keys), memory)))) {
            return new InMemoryJoin(buildSideFactory, chunks, memory, streamsToResult);
        }
        if (!join.search().inequalities().isEmpty()
                && join.algorithm() != JoinAlgorithm.HASH
                && !mergesInBlocks(chunks)) {
            return new SortMergeJoin(buildSideFactory, chunks, store);
        }
        return sink.rule()
                .<JoinStrategy>map(rule ->
                        new HybridHashJoin(buildSideFactory, rule, sink.partitions(chunks), store, streamsToResult))
                .orElseGet(() -> new BlockNestedLoopJoin(buildSideFactory, chunks, store));
    }

    /**
     * Whether a join that merges its matches searches every large build block for each probe row. Sorting would spare it the
     * blocks outside a band, but load those within it for each probe batch, and under one bound that is half of all.
     */
    private boolean mergesInBlocks(List<Chunk> build) {
        return !join.search().merges().isEmpty()
                && (join.search().inequalities().size() == 1
                        || buildSideFactory.bytesToHold(build) / MAX_BLOCKS_FOR_BAND
                                <= BlockNestedLoopJoin.partBytes(buildSideFactory));
    }

    /**
     * Whether a nested loop buffers its probe rows: if {@code join_buffer_size} is set, or if the probe side has too few
     * morsels to keep all threads busy.
     */
    private boolean buffersProbeRows(List<Chunk> build) {
        if (join.algorithm() == JoinAlgorithm.BLOCK_NESTED_LOOP && buildSideFactory.cap() != Setting.UNSET_SIZE) {
            return true;
        }
        int threads = context.scheduler().threads();
        return join.algorithm().isNestedLoop()
                && threads > 1
                && join.probe().rows() < (double) threads * ROWS_TO_KEEP_A_THREAD_BUSY
                && join.probe().rows() * (double) Chunk.rows(build) > MIN_PAIRS_TO_SHARE;
    }
    /**
     * The size of the build side with its index. Dense keys need far less than the worst case, but finding out takes a pass
     * over the rows.
     */
    private long exactBytes(List<Chunk> chunks, BuildKeyReader keys) {
        if (join.keys().isEmpty() || !join.search().inequalities().isEmpty() || Chunk.rows(chunks) > Capacity.MAX) {
            return buildSideFactory.bytesToHold(chunks);
        }
        double codes = 1;
        for (JoinKey key : join.keys()) {
            LongRange range = keys.range(key.build());
            codes *= range == null ? Long.MAX_VALUE : range.span() + 1.0;
        }
        long rows = Chunk.rows(chunks);
        return buildSideFactory.bytesToHold(chunks)
                - rows * HashIndex.MAX_BYTES_PER_ROW
                + HashIndex.bytesFor((long) codes, (int) rows);
    }

    /** Counts one scan of the build side, except for a nested loop, which counts its scans as it makes them. */
    private void countBuildScan(long rows) {
        boolean once = !join.algorithm().isNestedLoop();
        context.profile().add(Counter.OUTER_SCANS, 1);
        context.profile().add(Counter.INNER_SCANS, once ? 1 : 0);
        context.profile().add(Counter.ROWS_READ, once ? rows : 0);
        context.profile().add(Counter.COMPARISONS, 0);
        context.profile().add(Counter.ROWS_SPILLED, 0);
        context.profile().add(Counter.BYTES_SPILLED, 0);
        context.profile().raise(Counter.PEAK_MEMORY, 0);
    }

    private JoinStrategy strategy() {
        return requireNonNull(strategy);
    }
}
