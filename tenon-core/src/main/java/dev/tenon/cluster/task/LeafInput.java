package dev.tenon.cluster.task;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.type.ValueRange;
import java.io.Serializable;
import java.util.List;

/** What one task reads at one leaf of its fragment. */
public sealed interface LeafInput extends Serializable {
    /** For a VALUES list, or an exchange whose feed all tasks have in common. */
    record Shared() implements LeafInput {}

    /** For a scan. */
    record Splits(List<SplitRange> ranges) implements LeafInput {}

    /** For a scan that searches an index. */
    record Table(TableSource source) implements LeafInput {}

    /** For an exchange, in order. */
    record Exchange(List<Blocks> blockRuns) implements LeafInput {}

    /** Some blocks of an exchange. */
    sealed interface Blocks extends Split permits InlineBlocks, ShuffleRange {
        @Override
        default long rowCount() {
            return 0;
        }

        @Override
        default ValueRange range(int field) {
            return ValueRange.UNKNOWN;
        }
    }

    /** Blocks that were so few that their task gave them to the driver. */
    record InlineBlocks(List<byte[]> blocks) implements Blocks {}

    /** The rows of a split from {@code from} up to, and not including, {@code to}, which may lie past its end. */
    record SplitRange(Split split, long from, long to) implements Split {
        @Override
        public long rowCount() {
            return Math.max(0, Math.min(to, split.rowCount()) - from);
        }

        @Override
        public ValueRange range(int field) {
            return split.range(field);
        }
    }
}
