package dev.tenon.cluster.task;

import dev.tenon.catalog.source.SkippingIndex;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.type.ValueRange;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The input of one task at one leaf of its fragment. */
public sealed interface LeafInput extends Serializable {
    <R> R accept(Visitor<R> visitor);

    /** Has no default methods, so that a new kind of input fails to compile until it is handled. */
    interface Visitor<R> {
        R visitShared(Shared input);

        R visitSplits(Splits input);

        R visitTable(Table input);

        R visitExchange(Exchange input);
    }

    /** The task reads a leaf whose rows come with the stage: a VALUES list, a recursive CTE or a broadcast. */
    record Shared() implements LeafInput {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitShared(this);
        }
    }

    /** Row ranges of a table's splits. */
    record Splits(List<SplitRange> ranges) implements LeafInput {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitSplits(this);
        }
    }

    /** A whole source, for a scan that uses an index or reads prefetched rows. */
    record Table(TableSource source) implements LeafInput {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitTable(this);
        }
    }

    /** The blocks of an exchange, in reading order. */
    record Exchange(List<Blocks> blockRuns) implements LeafInput {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visitExchange(this);
        }
    }

    /** A run of exchange blocks, which a scan reads as one split. */
    sealed interface Blocks extends Split permits InlineBlocks, ShuffleRange {
        /** The blocks, in order. Those that are in the shuffle come from {@code shuffleReader}. */
        Iterator<byte[]> read(Function<ShuffleRange, Iterator<byte[]>> shuffleReader);

        /** Whether this worker reads the blocks without moving them. */
        boolean isLocalTo(String worker);

        @Override
        default long rowCount() {
            return 0;
        }

        @Override
        default ValueRange range(int field) {
            return ValueRange.UNKNOWN;
        }
    }

    /** Blocks that their task returned to the driver inline, and that the driver sends on. */
    record InlineBlocks(List<byte[]> blocks) implements Blocks {
        @Override
        public Iterator<byte[]> read(Function<ShuffleRange, Iterator<byte[]>> shuffleReader) {
            return blocks.iterator();
        }

        @Override
        public boolean isLocalTo(String worker) {
            return false;
        }
    }

    /**
     * The rows of a split from {@code from} inclusive to {@code to} exclusive. {@code to} may be past the split's end.
     */
    record SplitRange(Split split, long from, long to) implements Split {
        @Override
        public long rowCount() {
            return Math.max(0, Math.min(to, split.rowCount()) - from);
        }

        @Override
        public ValueRange range(int field) {
            return split.range(field);
        }

        @Override
        public @Nullable SkippingIndex index(int field) {
            SkippingIndex whole = split.index(field);
            return whole == null ? null : whole.within(from, from + rowCount());
        }
    }
}
