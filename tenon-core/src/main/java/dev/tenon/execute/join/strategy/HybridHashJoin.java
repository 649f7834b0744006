package dev.tenon.execute.join.strategy;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.profile.Counter;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hash join whose build side does not fit in memory (DeWitt et al., SIGMOD 1984). Both sides are partitioned by their keys.
 * The build partitions that fit are resident in one hash table, which is probed as usual. The other partitions of both sides
 * are deferred, on disk if need be, to a {@link PartitionJoin}. {@code grace_hash} has no resident partition.
 *
 * <p>When all keys are null-aware, as for NOT IN, a row with a NULL has matches everywhere. Then every partition is deferred:
 * each is also joined with the build rows that have a NULL, and the probe rows that have a NULL with all build rows.
 */
public final class HybridHashJoin implements JoinStrategy {
    /** Enough that one level handles a build side of a dozen times the memory, and few enough for chunks of a useful size. */
    public static final int FAN_OUT = 32;
    /** The resident table takes this share of the pinnable memory, and leaves the rest to the query's other joins. */
    private static final double RESIDENT_SHARE = 0.6;

    private final BuildSideFactory buildSideFactory;
    private final JoinPartitions probeRule;
    private final ChunkStore store;
    private final List<List<Chunk>> build;
    private final boolean[] isDeferred;
    private final Partitioner deferredProbeRows;
    private @Nullable InMemoryJoin resident;

    public HybridHashJoin(
            BuildSideFactory buildSideFactory,
            JoinPartitions rule,
            List<List<Chunk>> build,
            ChunkStore store,
            boolean streamsToResult) {
        this.buildSideFactory = buildSideFactory;
        this.probeRule = rule.ofProbe(buildSideFactory.join());
        this.store = store;
        this.build = build;
        this.deferredProbeRows = new Partitioner(
                Layouts.types(buildSideFactory.join().probe().columns()), probeRule, store, buildSideFactory.context());
        this.isDeferred = new boolean[rule.partitionCount()];
        Reservation memory = buildSideFactory.context().reserve("the build side of a join");
        List<Chunk> kept = chooseResident(buildSideFactory, rule, build, isDeferred, memory);
        this.resident = new InMemoryJoin(buildSideFactory, kept, memory, streamsToResult);
        buildSideFactory.context().profile().raise(Counter.PARTITION_LEVELS, 1);
    }

    @Override
    public Operator newProbe() {
        return new SplittingProbe(requireNonNull(resident).newProbe());
    }

    @Override
    public Source firstPostProbe() {
        return requireNonNull(resident).firstPostProbe();
    }

    @Override
    public Source secondPostProbe() {
        requireNonNull(resident).release();
        resident = null;
        List<List<Chunk>> probe = deferredProbeRows.partitions();
        List<Chunk> withNulls = build.get(probeRule.ofNulls());
        List<PartitionJoin.Part> parts = new ArrayList<>();
        boolean nullAware = JoinPartitions.isNullAware(buildSideFactory.join());
        for (int partition = 0; partition < probeRule.fanOut(); partition++) {
            if (isDeferred[partition]) {
                parts.add(new PartitionJoin.Part(
                        build.get(partition),
                        !nullAware,
                        nullAware ? withNulls : List.of(),
                        probe.get(partition),
                        1,
                        true));
            }
        }
        List<Chunk> matchesOfNulls =
                nullAware ? build.stream().flatMap(List::stream).toList() : withNulls;
        parts.add(new PartitionJoin.Part(List.of(), false, matchesOfNulls, probe.get(probeRule.ofNulls()), 1, false));
        // The largest first, so that no thread starts on a long one when the others are done.
        parts.sort(Comparator.comparingLong(PartitionJoin.Part::rows).reversed());
        return new PartitionJoin(buildSideFactory, parts, store);
    }

    @Override
    public void unload() {
        if (resident != null) {
            resident.unload();
        }
    }

    @Override
    public void release() {
        build.forEach(chunks -> chunks.forEach(Chunk::free));
    }

    /** Flags the deferred partitions, and returns the rows of the resident ones, for which it has pinned the memory. */
    private static List<Chunk> chooseResident(
            BuildSideFactory buildSideFactory,
            JoinPartitions rule,
            List<List<Chunk>> build,
            boolean[] isDeferred,
            Reservation memory) {
        if (JoinPartitions.isNullAware(buildSideFactory.join())) {
            Arrays.fill(isDeferred, true);
            return List.of();
        }
        long room = buildSideFactory.join().algorithm() == JoinAlgorithm.GRACE_HASH
                ? 0
                : Math.min(buildSideFactory.cap(), (long) (RESIDENT_SHARE
                        * buildSideFactory.context().memory().budget().pinnableBytes()));
        List<Chunk> kept = new ArrayList<>();
        for (int partition = 0; partition < rule.fanOut(); partition++) {
            long bytes = buildSideFactory.bytesToHold(build.get(partition));
            isDeferred[partition] = bytes > room;
            if (!isDeferred[partition]) {
                kept.addAll(build.get(partition));
                room -= bytes;
            }
        }
        if (buildSideFactory.tryPin(kept, buildSideFactory.bytesToHold(kept), memory)) {
            return kept;
        }
        Arrays.fill(isDeferred, 0, rule.fanOut(), true);
        return List.of();
    }

    /**
     * Probes with the rows of resident partitions, and stores those of deferred ones. A row with a NULL key, or whose partition
     * has no build rows, is not deferred.
     */
    private final class SplittingProbe implements Operator {
        private final Operator probe;
        private final Partitioner.Writer writer = deferredProbeRows.newWriter();
        private Scratch scratch = new Scratch();

        SplittingProbe(Operator probe) {
            this.probe = probe;
        }

        @Override
        public void accept(Batch input) {
            scratch.reset();
            int[] partitions = probeRule.partitionsOf(input, scratch);
            int[] now = scratch.ints(input.size());
            int[] later = scratch.ints(input.size());
            int deferred = 0;
            for (int row = 0; row < input.size(); row++) {
                now[row - deferred] = row;
                later[deferred] = row;
                deferred += isDeferred[partitions[row]] ? 1 : 0;
            }
            if (deferred > 0) {
                writer.add(input.select(later, deferred, scratch));
            }
            if (deferred < input.size()) {
                probe.accept(input.select(now, input.size() - deferred, scratch));
            }
        }

        @Override
        public @Nullable Batch next() {
            return probe.next();
        }

        @Override
        public boolean detach(ChunkStore store) {
            writer.finish();
            scratch = new Scratch();
            return probe.detach(store);
        }

        @Override
        public void finish() {
            writer.finish();
        }

        @Override
        public void close() {
            probe.close();
        }
    }
}
