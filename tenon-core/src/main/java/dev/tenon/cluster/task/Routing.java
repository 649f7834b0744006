package dev.tenon.cluster.task;

import dev.tenon.catalog.source.DelegatingWriter;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.sort.SortKeys;
import dev.tenon.execute.sort.Splitters;
import dev.tenon.expression.Column;
import dev.tenon.plan.SortKey;
import dev.tenon.spill.BatchCodec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the tasks of a stage assign their output rows to shuffle partitions. There are several partitions for each
 * reading task, so that the readers can be balanced once the rows have been counted.
 */
public sealed interface Routing extends Serializable {
    static Routing unpartitioned() {
        return new Unpartitioned(List.of());
    }

    int partitionCount();

    /** Whether a row's partition depends on its position in the task's output, which a retry may not reproduce. */
    boolean dependsOnRowOrder();

    /**
     * The partitioner of one task, whose rows have the columns {@code layout}; null if the rows stay in order. A retry
     * does not salt, since its readers expect each row in its regular partition.
     */
    Partitioner.@Nullable Rule newPartitioner(List<Column> layout, int task, boolean isRetry);

    /** One partition, in row order. The task also samples the {@code sampled} sort keys, if there are any. */
    record Unpartitioned(List<SortKey> sampled) implements Routing {
        @Override
        public int partitionCount() {
            return 1;
        }

        @Override
        public boolean dependsOnRowOrder() {
            return false;
        }

        @Override
        public Partitioner.@Nullable Rule newPartitioner(List<Column> layout, int task, boolean isRetry) {
            return null;
        }
    }

    /**
     * The query result, in row order. Each partition is a page of about {@code pageBytes} for the driver to fetch.
     */
    record ResultPages(long pageBytes) implements Routing {

        @Override
        public int partitionCount() {
            return 1 << 12;
        }

        @Override
        public boolean dependsOnRowOrder() {
            return true;
        }

        @Override
        public Partitioner.@Nullable Rule newPartitioner(List<Column> layout, int task, boolean isRetry) {
            return null;
        }
    }

    /** Round-robin over the partitions. */
    record RoundRobin(@Override int partitionCount) implements Routing, Partitioner.Rule {
        @Override
        public boolean dependsOnRowOrder() {
            return true;
        }

        @Override
        public Partitioner.Rule newPartitioner(List<Column> layout, int task, boolean isRetry) {
            return this;
        }

        @Override
        public int[] partitionsOf(Batch rows, Scratch scratch) {
            return IntStream.range(0, rows.size())
                    .map(row -> row % partitionCount)
                    .toArray();
        }
    }

    /** Range partitioning for a sort. {@code splitters} is an encoded batch of the boundary keys. */
    record ByRange(
            List<SortKey> keys, byte[] splitters, @Override int partitionCount) implements Routing {
        @Override
        public boolean dependsOnRowOrder() {
            return false;
        }

        @Override
        public Partitioner.Rule newPartitioner(List<Column> layout, int task, boolean isRetry) {
            return Splitters.of(SortKeys.of(keys, layout), BatchCodec.decode(splitters));
        }
    }

    /** A grid with one axis for each key, whose hash takes {@code shares} values. The last axis varies fastest. */
    record ByGrid(List<List<Column>> keys, List<Integer> shares) implements Routing {
        @Override
        public int partitionCount() {
            return shares.stream().reduce(1, (one, other) -> one * other);
        }

        @Override
        public boolean dependsOnRowOrder() {
            return false;
        }

        @Override
        public Partitioner.Rule newPartitioner(List<Column> layout, int task, boolean isRetry) {
            return new GridPartitioner(this, layout);
        }
    }

    /** The task writes its rows to a table, and has no shuffle output. */
    record ToTable(DelegatingWriter.DelegateFactory division) implements Routing {
        @Override
        public int partitionCount() {
            return 1;
        }

        @Override
        public boolean dependsOnRowOrder() {
            return false;
        }

        @Override
        public Partitioner.@Nullable Rule newPartitioner(List<Column> layout, int task, boolean isRetry) {
            return null;
        }
    }

    /**
     * Hash or bucket partitioning. For a function with P partitions, the output partitions are:
     *
     * <pre>
     * 0 .. P-1     rows by the function
     * P            the null partition; see {@link NullKeys}
     * P+1 .. 2P    salted rows of hot keys, round-robin
     * </pre>
     *
     * @param nullRejecting the positions of the keys in which a NULL matches nothing
     * @param salting null if hot keys are partitioned like all others
     */
    record ByKeys(
            PartitionFunction function,
            List<Column> keys,
            List<Integer> nullRejecting,
            NullKeys nulls,
            @Nullable Salting salting)
            implements Routing {
        public static ByKeys plain(PartitionFunction function, List<Column> keys) {
            return new ByKeys(function, keys, List.of(), NullKeys.HASHED, null);
        }

        public int nullPartition() {
            return function.partitionCount();
        }

        @Override
        public int partitionCount() {
            return function.partitionCount() + 1 + (salting == null ? 0 : function.partitionCount());
        }

        /** Salted rows do depend on it, but only the tasks' reports tell whether there are any. */
        @Override
        public boolean dependsOnRowOrder() {
            return false;
        }

        @Override
        public Partitioner.Rule newPartitioner(List<Column> layout, int task, boolean isRetry) {
            return new KeyPartitioner(this, layout, task, !isRetry);
        }

        public KeyHasher hasher() {
            return new KeyHasher(Layouts.types(keys), nullRejecting);
        }
    }

    /** Where a row goes that has a NULL in a null-rejecting key. */
    enum NullKeys {
        HASHED,
        DROPPED,
        /** To the null partition, which is read on the worker that wrote it. */
        KEPT_LOCAL,
        /**
         * For IN and NOT IN, which need to know only whether the build side has a NULL key and whether it is empty.
         * Each task's first row and first NULL key go to the null partition, which all readers get.
         */
        REPLICATE_NULLS_AND_ANY
    }

    /** Enables skew handling. A key is hot if a hint names it, or once it has {@code hotShare} of a task's rows. */
    record Salting(double hotShare, HotKeys hintedKeys) implements Serializable {}
}
