package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.alternatives.Guard;
import dev.tenon.execute.join.alternatives.OperandEvaluator;
import dev.tenon.execute.join.alternatives.Operands;
import dev.tenon.execute.join.alternatives.Search;
import dev.tenon.execute.join.alternatives.Searches;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.Bands;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A join on ORs, or on inequalities within one key, of two sides that are both far larger than memory. It runs as the union of
 * one join for each of its {@link Searches}, on copies of the rows that pass that search's guards:
 *
 * <ul>
 *   <li>a search with an equality of its own partitions both sides by it, as a grace hash join does;
 *   <li>one with inequalities sorts both sides, as a range join does;
 *   <li>any other is joined block by block.
 * </ul>
 *
 * Each copy carries its row's number, by which {@link UnionMatches} knows the rows that have matched in any of the joins.
 */
final class UnionJoin {
    /** Copying a row to disk and back costs about as much as looking it up in this many build blocks. */
    private static final int LOOKUPS_PER_COPY = 4;

    /** The rows that one thread copies at a time. */
    private static final int CHUNKS_PER_TASK = 64;

    private static final Partitioner.Rule ONE_PARTITION = new Partitioner.Rule() {
        @Override
        public int partitionCount() {
            return 1;
        }

        @Override
        public int[] partitionsOf(Batch rows, Scratch scratch) {
            int[] zeros = scratch.ints(rows.size());
            Arrays.fill(zeros, 0, rows.size(), 0);
            return zeros;
        }
    };

    private final BuildSideFactory whole;
    private final Searches searches;
    private final List<Chunk> build;
    private final List<Chunk> probe;
    private final ChunkStore store;
    private final UnionMatches matches;
    private final List<Runnable> cleanups = new ArrayList<>();

    private UnionJoin(
            BuildSideFactory whole, List<Chunk> build, List<Chunk> probe, ChunkStore store, Reservation memory) {
        this.whole = whole;
        this.searches = Searches.of(whole.join());
        this.build = build;
        this.probe = probe;
        this.store = store;
        this.matches = new UnionMatches(whole, build, probe, memory);
    }

    /** Empty if joining block by block costs less, or if the match flags do not fit. The caller still owns the chunks. */
    static Optional<UnionJoin> ifCheaper(
            BuildSideFactory factory, List<Chunk> build, List<Chunk> probe, ChunkStore store, Reservation memory) {
        PhysicalJoin join = factory.join();
        if (join.search().alternatives().stream().flatMap(List::stream).noneMatch(UnionJoin::canBeDivided)) {
            return Optional.empty();
        }
        double blocks =
                Math.min(build.size(), (double) factory.bytesToHold(build) / BlockNestedLoopJoin.partBytes(factory));
        boolean pays = blocks * Chunk.rows(probe) > LOOKUPS_PER_COPY * (double) (Chunk.rows(probe) + Chunk.rows(build));
        if (!pays || !factory.context().tryPin(memory, UnionMatches.bytesFor(join, build, probe))) {
            return Optional.empty();
        }
        return Optional.of(new UnionJoin(factory, build, probe, store, memory));
    }

    /** Whether the rows of a search by this arm can be partitioned or sorted. Those of a pattern or a box cannot. */
    private static boolean canBeDivided(JoinArm arm) {
        return !arm.equalities().isEmpty()
                || (!arm.inequalities().isEmpty()
                        && arm.patterns().isEmpty()
                        && Bands.box(arm.inequalities()).isEmpty());
    }

    /** Prepares the joins, and returns the output that the matching pairs give. */
    Source pairs(Parallel parallel) {
        List<Source> joins = new ArrayList<>();
        for (Search search : searches.all()) {
            joins.add(join(new SearchJoin(whole.join(), searches, search), parallel));
        }
        return matches.recordedFrom(new ConcatenatedSource(joins));
    }

    /** The output that depends on all matches of a row. It may be read once the pairs have been. */
    Source remainingRows() {
        return matches.remainingRows();
    }

    void release() {
        cleanups.forEach(Runnable::run);
        cleanups.clear();
    }

    private Source join(SearchJoin searchJoin, Parallel parallel) {
        Search search = searchJoin.search();
        BuildSideFactory factory = new BuildSideFactory(searchJoin.plan(), whole.context());
        Partitioner.Rule buildRule = ONE_PARTITION;
        Partitioner.Rule probeRule = ONE_PARTITION;
        if (searchJoin.isPartitioned()) {
            JoinPartitions rule =
                    JoinPartitions.ofBuild(factory.join(), 0, HybridHashJoin.FAN_OUT, OptionalLong.empty());
            buildRule = rule;
            probeRule = rule.ofProbe(factory.join());
        }
        boolean swaps = searchJoin.swapsSides();
        List<List<Chunk>> ofBuild =
                copy(build, searches.build(), search.buildGuards(), swaps ? probeRule : buildRule, parallel);
        if (ofBuild.stream().allMatch(List::isEmpty)) {
            return Source.NONE;
        }
        List<List<Chunk>> ofProbe =
                copy(probe, searches.probe(), search.probeGuards(), swaps ? buildRule : probeRule, parallel);
        List<List<Chunk>> builds = swaps ? ofProbe : ofBuild;
        List<List<Chunk>> probes = swaps ? ofBuild : ofProbe;
        if (!factory.join().search().inequalities().isEmpty()) {
            return sorted(factory, builds.get(0), probes.get(0));
        }
        // The partitions after the hashed ones hold the NULL keys, which match nothing.
        int count = searchJoin.isPartitioned() ? HybridHashJoin.FAN_OUT : 1;
        List<PartitionJoin.Part> parts = new ArrayList<>();
        for (int partition = 0; partition < count; partition++) {
            if (!builds.get(partition).isEmpty() && !probes.get(partition).isEmpty()) {
                parts.add(new PartitionJoin.Part(
                        builds.get(partition), true, List.of(), probes.get(partition), 1, searchJoin.isPartitioned()));
            }
        }
        return new PartitionJoin(factory, parts, store);
    }

    private Source sorted(BuildSideFactory factory, List<Chunk> buildRows, List<Chunk> probeRows) {
        // The sorted rows of all searches are held at once, and on other threads those of other keys.
        long sortBytes = Math.max(
                factory.context().bufferBytes(),
                BlockNestedLoopJoin.partBytes(factory) / searches.all().size());
        SortMergeJoin merge = new SortMergeJoin(factory, buildRows, store, Math.min(factory.cap(), sortBytes));
        cleanups.add(merge::release);
        return merge.join(probeRows);
    }

    /** The partitions of the rows that pass the guards, each row with its operands and its number. */
    private List<List<Chunk>> copy(
            List<Chunk> chunks, Operands operands, List<Guard> guards, Partitioner.Rule rule, Parallel parallel) {
        OperatorContext context = whole.context();
        Partitioner partitioner = new Partitioner(SearchJoin.typesOfCopy(operands), rule, store, context);
        parallel.forRanges(chunks.size(), CHUNKS_PER_TASK, (from, to) -> {
            Partitioner.Writer writer = partitioner.newWriter();
            Scratch scratch = new Scratch();
            long first = Chunk.rows(chunks.subList(0, from));
            try (OperandEvaluator evaluator = new OperandEvaluator(operands, context)) {
                for (Chunk chunk : chunks.subList(from, to)) {
                    context.scheduler().check();
                    scratch.reset();
                    writer.add(selectNumbered(evaluator.extend(chunk.read()), first, operands, guards, scratch));
                    first += chunk.rows();
                }
            }
            writer.finish();
        });
        List<List<Chunk>> partitions = partitioner.partitions();
        cleanups.add(() -> partitions.forEach(partition -> partition.forEach(Chunk::free)));
        return partitions;
    }

    private static Batch selectNumbered(
            Batch rows, long first, Operands operands, List<Guard> guards, Scratch scratch) {
        int[] selected = scratch.ints(rows.size());
        int count = Guard.select(guards, operands.layout(), rows, selected);
        long[] numbers = scratch.longs(count);
        for (int i = 0; i < count; i++) {
            numbers[i] = first + selected[i];
        }
        return rows.select(selected, count, scratch)
                .appendColumns(Batch.of(count, List.of(new LongVector(count, numbers, null))));
    }
}
