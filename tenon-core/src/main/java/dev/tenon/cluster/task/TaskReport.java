package dev.tenon.cluster.task;

import dev.tenon.expression.Column;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.vector.LongRange;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a finished task reports to the driver.
 *
 * @param rowsRead the rows read from tables and exchanges
 * @param counters the counters of each plan node, by position
 * @param receipt the result of the task's table writer, if it had one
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
    public TaskReport withoutFilterKeys() {
        return withBlocks(output.inline());
    }

    /** Drops the filter keys and the inline output, which leaves the counts. */
    public TaskReport withoutRows() {
        return withBlocks(null);
    }

    private TaskReport withBlocks(@Nullable List<ShuffleBlock> inline) {
        ShuffleOutput smaller = new ShuffleOutput(
                output.rows(),
                output.bytes(),
                inline,
                output.saltedRows(),
                new FilterKeys(null, Map.of()),
                output.sample());
        return new TaskReport(worker, nanoseconds, rowsRead, outputRows, counters, smaller, receipt);
    }

    /**
     * The task's shuffle output.
     *
     * @param rows the row count of each partition
     * @param inline all blocks, if they are returned here and not written to the shuffle
     * @param saltedRows the number of salted rows for each hot key's hash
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
     * The build keys that a {@link StageDescriptor.FilterKeyRequest} asked for.
     *
     * @param blocks null if there were too many keys, or if the driver can read them from the inline output
     * @param ranges minimum and maximum of each column whose canonical values are longs
     */
    public record FilterKeys(@Nullable List<byte[]> blocks, Map<Column, LongRange> ranges) implements Serializable {}

    /** The encoded sort keys of one row in every {@code stride}. */
    public record Sample(List<byte[]> blocks, long stride) implements Serializable {}
}
