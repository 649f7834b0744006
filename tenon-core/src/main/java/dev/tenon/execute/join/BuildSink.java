package dev.tenon.execute.join;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.strategy.HybridHashJoin;
import dev.tenon.execute.join.strategy.JoinPartitions;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The sink of a join's build side. Once the rows of a hash join exceed what can be pinned, it partitions them as they arrive,
 * so that no row is spilled twice: once when collected and again when partitioned.
 */
final class BuildSink implements Sink {
    private final BuildSideFactory buildSideFactory;
    private final RowCollector collector;
    private final AtomicLong collectedBytes = new AtomicLong();
    private final @Nullable JoinPartitions rule;
    private final @Nullable Partitioner partitioner;
    private volatile boolean partitioning;

    BuildSink(BuildSideFactory buildSideFactory, ChunkStore store, boolean mayPartition) {
        PhysicalJoin join = buildSideFactory.join();
        boolean hashes = join.algorithm() == JoinAlgorithm.HASH || join.algorithm() == JoinAlgorithm.GRACE_HASH;
        this.buildSideFactory = buildSideFactory;
        this.collector = new RowCollector(store);
        this.rule = mayPartition && hashes && !join.keys().isEmpty()
                ? JoinPartitions.ofBuild(join, 0, HybridHashJoin.FAN_OUT, OptionalLong.empty())
                : null;
        this.partitioner = rule == null
                ? null
                : new Partitioner(buildSideFactory.types(), rule, store, buildSideFactory.context());
        this.partitioning = rule != null && join.algorithm() == JoinAlgorithm.GRACE_HASH;
    }

    /** The partition function, if this join can be partitioned. */
    Optional<JoinPartitions> rule() {
        return Optional.ofNullable(rule);
    }

    boolean isPartitioning() {
        return partitioning;
    }

    /** The rows that are not partitioned. */
    List<Chunk> takeChunks() {
        return collector.takeChunks();
    }

    /** Partitions the {@code rest}, and returns all build rows by partition. */
    List<List<Chunk>> partitions(List<Chunk> rest) {
        requireNonNull(partitioner).takeAll(rest, buildSideFactory.context().scheduler());
        return partitioner.partitions();
    }

    @Override
    public Writer newWriter() {
        if (partitioner == null) {
            return collector;
        }
        Partitioner.Writer writer = partitioner.newWriter();
        return new Writer() {
            @Override
            public void accept(int morsel, Batch batch) {
                if (partitioning) {
                    writer.add(batch);
                    return;
                }
                Batch copy = batch.copy();
                if (outgrowsMemory(copy)) {
                    partitioning = true;
                    writer.add(copy);
                } else {
                    collector.keep(morsel, copy);
                }
            }

            @Override
            public void finish() {
                writer.finish();
            }
        };
    }

    private boolean outgrowsMemory(Batch batch) {
        long bytes = collectedBytes.addAndGet(batch.retainedBytes());
        OperatorContext context = buildSideFactory.context();
        return bytes > buildSideFactory.cap()
                || (bytes > context.bufferBytes()
                        && bytes > context.memory().budget().pinnableBytes());
    }
}
