package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.pipeline.SerialReader;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.profile.Counter;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the deferred partitions of a {@link HybridHashJoin}, one per morsel.
 *
 * <p>A build partition that still does not fit a thread's share is partitioned again, with its most frequent hash in a
 * partition of its own. That one cannot be split, so it is joined block by block, or by a {@link UnionJoin}. Every level removes a hash, so the recursion ends.
 */
record PartitionJoin(BuildSideFactory buildSideFactory, List<Part> parts, ChunkStore store) implements Source {
    /**
     * One partition of both sides. Its rows have no matches in any other.
     *
     * @param ownsBuild whether {@code build} is needed by this part alone
     * @param shared more build rows, with which every subpartition of this one is joined too
     * @param levels how often the rows have been partitioned
     */
    record Part(
            List<Chunk> build,
            boolean ownsBuild,
            List<Chunk> shared,
            List<Chunk> probe,
            int levels,
            boolean splittable) {
        long rows() {
            return Chunk.rows(build) + Chunk.rows(probe);
        }

        void free() {
            probe.forEach(Chunk::free);
            if (ownsBuild) {
                build.forEach(Chunk::free);
            }
        }
    }

    @Override
    public int morselCount() {
        return parts.size();
    }

    @Override
    public Reader newReader() {
        return new PartReader();
    }

    private final class PartReader implements Reader {
        /** Leaves room for the operators after the join, and for partitions that are larger than the average. */
        private final long share =
                Math.min(buildSideFactory.cap(), buildSideFactory.context().threadShare() / 4 * 3);

        private final Reservation memory = buildSideFactory.context().reserve("the build side of a join");
        private final Deque<Part> pending = new ArrayDeque<>();
        private @Nullable Part current;
        private @Nullable Reader output;
        private @Nullable UnionJoin union;

        @Override
        public void open(int morsel) {
            pending.push(parts.get(morsel));
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = output == null ? null : output.next();
            if (batch != null) {
                return batch;
            }
            close();
            current = pending.poll();
            if (current == null) {
                return null;
            }
            if (current.splittable()
                    && !current.probe().isEmpty()
                    && buildSideFactory.bytesToHold(current.build()) > share) {
                split(current);
            } else {
                output = join(current);
            }
            return Batch.EMPTY;
        }

        @Override
        public void detach() {
            if (output != null) {
                output.detach();
            }
        }

        @Override
        public void close() {
            if (output != null) {
                output.close();
                output = null;
            }
            if (union != null) {
                union.release();
                union = null;
            }
            if (current != null) {
                current.free();
                current = null;
            }
            memory.close();
        }

        private Reader join(Part part) {
            List<Chunk> build =
                    Stream.concat(part.build().stream(), part.shared().stream()).toList();
            boolean fits = buildSideFactory.bytesToHold(build) <= share;
            union = fits
                    ? null
                    : UnionJoin.ifCheaper(buildSideFactory, build, part.probe(), store, memory)
                            .orElse(null);
            if (union != null) {
                return new SerialReader(List.of(union.pairs(Parallel.SERIAL), union.remainingRows()));
            }
            long partBytes = BlockNestedLoopJoin.partBytes(buildSideFactory);
            UnorderedBlocks buildBlocks =
                    new UnorderedBlocks(buildSideFactory, build, fits ? share : partBytes, memory);
            Source joined = buildBlocks.count() <= 1
                    ? BlockJoin.byBatch(
                            buildSideFactory, part.probe(), buildSideFactory.probeRows(part.probe()), buildBlocks)
                    : BlockJoin.withBuffer(buildSideFactory, part.probe(), buildBlocks, partBytes);
            return new SerialReader(List.of(joined, buildBlocks.deferredRows()));
        }

        private void split(Part part) {
            PhysicalJoin join = buildSideFactory.join();
            int fanOut = (int) Math.min(
                    HybridHashJoin.FAN_OUT, 2 * buildSideFactory.bytesToHold(part.build()) / Math.max(1, share) + 1);
            Batch sample = part.build().get(part.build().size() / 2).read();
            long hotHash = JoinPartitions.ofBuild(join, part.levels(), fanOut, OptionalLong.empty())
                    .majorityHash(sample);
            JoinPartitions rule = JoinPartitions.ofBuild(join, part.levels(), fanOut, OptionalLong.of(hotHash));

            Partitioner build = new Partitioner(buildSideFactory.types(), rule, store, buildSideFactory.context());
            build.addAll(part.build(), part.ownsBuild() ? Chunk::take : Chunk::read, Parallel.SERIAL);
            Partitioner probe = new Partitioner(
                    Layouts.types(join.probe().columns()), rule.ofProbe(join), store, buildSideFactory.context());
            probe.takeAll(part.probe(), Parallel.SERIAL);

            List<List<Chunk>> builds = build.partitions();
            List<List<Chunk>> probes = probe.partitions();
            for (int partition = 0; partition < rule.partitionCount(); partition++) {
                if (!builds.get(partition).isEmpty() || !probes.get(partition).isEmpty()) {
                    pending.push(new Part(
                            builds.get(partition),
                            true,
                            part.shared(),
                            probes.get(partition),
                            part.levels() + 1,
                            partition != rule.ofHotHash()));
                }
            }
            buildSideFactory.context().profile().raise(Counter.PARTITION_LEVELS, part.levels() + 1L);
        }
    }
}
