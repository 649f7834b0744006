package dev.tenon.cluster.task;

import dev.tenon.catalog.source.DivisibleWriter;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.expression.Column;
import dev.tenon.plan.SortKey;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the tasks of a stage sort their rows into lanes. There are several times as many lanes as there will be tasks to
 * read them, so that those can be given equal shares once the rows have been counted.
 */
public sealed interface Routing extends Serializable {
    static Routing unpartitioned() {
        return new Unpartitioned(List.of());
    }

    default int partitionCount() {
        return 1;
    }

    /** One lane, in order. If there are keys, the task also draws a sample of them. */
    record Unpartitioned(List<SortKey> sampled) implements Routing {}

    /** In order, and to the next lane whenever one holds as much as the driver fetches at a time. */
    record ResultPages() implements Routing {
        static final int PAGE_BYTES = 8 << 20;

        @Override
        public int partitionCount() {
            return 1 << 12;
        }
    }

    /** Row after row to lane after lane. */
    record RoundRobin(@Override int partitionCount) implements Routing {}

    /** By ranges of an order. {@code splitters} is a block of the keys that lie between them. */
    record ByRange(
            List<SortKey> keys, byte[] splitters, @Override int partitionCount) implements Routing {}

    /** Into a table, and no lane. */
    record ToTable(DivisibleWriter.Division division) implements Routing {}

    /**
     * By keys. With a scheme of L lanes:
     *
     * <pre>0 .. L-1: by the scheme  |  L: the spare lane, for NULL keys  |  L+1 .. 2L: hot keys, in turn</pre>
     *
     * @param nullRejecting the positions of those keys whose NULL has no partner
     * @param salting null if hot keys go where the scheme says, as others do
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

    /** What becomes of a row with a NULL in a strict key. */
    enum NullKeys {
        HASHED,
        DROPPED,
        /** It goes to the spare lane, to be read where it was written. */
        KEPT_LOCAL,
        /**
         * For IN, which asks only whether there is any such row, and any row at all: each task's first of both goes to
         * the spare lane, which all readers get.
         */
        REPLICATE_NULLS_AND_ANY
    }

    /** A key is hot if a hint has named it, or once it has this share of a task's rows. */
    record Salting(double hotShare, HotKeys hintedKeys) implements Serializable {}
}
