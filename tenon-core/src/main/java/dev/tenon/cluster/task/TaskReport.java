package dev.tenon.cluster.task;

import dev.tenon.expression.Column;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.vector.LongRange;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a task tells the driver.
 *
 * @param rowsRead from tables and exchanges
 * @param counters for each node of its plan
 * @param receipt of the table's writer, if it had one
 */
public record TaskReport(
        String worker,
        long nanoseconds,
        long rowsRead,
        long outputRows,
        List<OperatorProfile.Totals> counters,
        ShuffleOutput output,
        @Nullable Serializable receipt)
        implements Serializable {
    /**
     * What it wrote.
     *
     * @param inline all its blocks, if they are here and not in the shuffle
     * @param saltedRows by the hashes of its hot keys
     */
    public record ShuffleOutput(
            long[] rows,
            long bytes,
            @Nullable List<ShuffleBlock> inline,
            Map<Long, Long> saltedRows,
            FilterKeys keys,
            Sample sample)
            implements Serializable {}

    /**
     * The values of the columns of a {@link StageDescriptor.FilterKeyRequest}.
     *
     * @param blocks null if the rows were too many, or are inline
     * @param ranges of those columns whose canonical values are longs
     */
    public record FilterKeys(@Nullable List<byte[]> blocks, Map<Column, LongRange> ranges) implements Serializable {}

    /** Blocks of the sort keys of one row in every {@code stride}. */
    public record Sample(List<byte[]> blocks, long stride) implements Serializable {}
}
