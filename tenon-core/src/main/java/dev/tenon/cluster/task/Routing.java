package dev.tenon.cluster.task;

import dev.tenon.catalog.source.DivisibleWriter;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.expression.Column;
import dev.tenon.plan.SortKey;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the tasks of a stage assign their output rows to shuffle partitions. There are several partitions for each
 * reading task, so that the readers can be balanced once the rows have been counted.
 */
public sealed interface Routing extends Serializable {
    static Routing unpartitioned() {
        return new Unpartitioned(List.of());
    }

    default int partitionCount() {
        return 1;
    }

    /** One partition, in row order. The task also samples the {@code sampled} sort keys, if there are any. */
    record Unpartitioned(List<SortKey> sampled) implements Routing {}

    /**
     * The query result, in row order. Each partition is a page of about {@link #PAGE_BYTES} for the driver to fetch.
     */
    record ResultPages() implements Routing {
        static final int PAGE_BYTES = 8 << 20;

        @Override
        public int partitionCount() {
            return 1 << 12;
        }
    }

    /** Round-robin over the partitions. */
    record RoundRobin(@Override int partitionCount) implements Routing {}

    /** Range partitioning for a sort. {@code splitters} is an encoded batch of the boundary keys. */
    record ByRange(
            List<SortKey> keys, byte[] splitters, @Override int partitionCount) implements Routing {}

    /** The task writes its rows to a table, and has no shuffle output. */
    record ToTable(DivisibleWriter.Division division) implements Routing {}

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
