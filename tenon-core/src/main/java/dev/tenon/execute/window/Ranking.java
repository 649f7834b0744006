package dev.tenon.execute.window;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Projector;
import dev.tenon.function.Environment;
import dev.tenon.function.RankingFunction;
import dev.tenon.plan.WindowCall;
import dev.tenon.vector.Batch;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/**
 * The ranking functions, such as RANK and NTILE. All are computed from the bounds of a row's partition and peer group.
 */
final class Ranking implements WindowFunction {
    private final RankingFunction function;
    private final Projector arguments;
    private final PartitionBoundaries boundaries;

    private int partitionStart;
    private int partitionSize;
    /** These two are counted from the start of the partition. */
    private int peersStart;

    private int peersEnd;
    private int denseRank;

    Ranking(WindowCall.Ranking call, List<Column> layout, PartitionBoundaries boundaries, Environment environment) {
        this.function = call.function();
        this.arguments = new Projector(call.arguments(), layout, environment);
        this.boundaries = boundaries;
    }

    @Override
    public Vector next(Batch rows, int first, Scratch scratch) {
        int count = rows.size();
        if (function.resultType().isFloatingPoint()) {
            double[] shares = scratch.doubles(count);
            for (int i = 0; i < count; i++) {
                moveTo(first + i);
                shares[i] = function == RankingFunction.CUME_DIST
                        ? (double) peersEnd / partitionSize
                        : (double) peersStart / Math.max(1, partitionSize - 1);
            }
            return new DoubleVector(count, shares, null);
        }
        LongVector buckets = function == RankingFunction.NTILE
                ? (LongVector) arguments.project(rows, scratch).column(0)
                : null;
        long[] ranks = scratch.longs(count);
        for (int i = 0; i < count; i++) {
            moveTo(first + i);
            int row = first + i - partitionStart;
            ranks[i] = buckets == null ? rank(row) : tile(row, buckets.isNull(i) ? 1 : buckets.values()[i]);
        }
        return new LongVector(count, ranks, buckets == null ? null : buckets.nulls());
    }

    private void moveTo(int position) {
        if (boundaries.partitions().get(position)) {
            partitionStart = position;
            partitionSize = boundaries.partitions().nextSetBit(position + 1) - position;
            denseRank = 0;
        }
        if (boundaries.peers().get(position)) {
            peersStart = position - partitionStart;
            peersEnd = boundaries.peers().nextSetBit(position + 1) - partitionStart;
            denseRank++;
        }
    }

    private long rank(int row) {
        return switch (function) {
            case RANK -> peersStart + 1L;
            case DENSE_RANK -> denseRank;
            default -> row + 1L;
        };
    }

    /** The rows that do not divide evenly go one each to the first buckets. */
    private long tile(int row, long buckets) {
        if (buckets < 1) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT, "ntile takes a number of buckets of at least 1, not " + buckets);
        }
        long smallSize = partitionSize / buckets;
        long largeBuckets = partitionSize % buckets;
        long rowsInLarge = largeBuckets * (smallSize + 1);
        return 1 + (row < rowsInLarge ? row / (smallSize + 1) : largeBuckets + (row - rowsInLarge) / smallSize);
    }
}
