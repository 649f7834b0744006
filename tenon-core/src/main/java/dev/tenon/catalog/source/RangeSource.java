package dev.tenon.catalog.source;

import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.LongStream;

/** The table function {@code range}: evenly spaced BIGINTs or TIMESTAMPs, from a start up to, and not including, a stop. */
public record RangeSource(String name, Type type, long start, long step, long rowCount) implements TableSource {
    private static final long ROWS_PER_SPLIT = 1 << 16;
    /** A huge range gets longer splits, not more of them. */
    private static final long MAX_SPLITS = 1 << 14;

    /** {@code name} is also the name of the one column. */
    public static RangeSource of(String name, Type type, long start, long stop, long step) {
        if (step == 0) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, "The step of " + name + " cannot be 0");
        }
        BigDecimal span = BigDecimal.valueOf(stop).subtract(BigDecimal.valueOf(start));
        BigDecimal rows =
                span.divide(BigDecimal.valueOf(step), 0, RoundingMode.CEILING).max(BigDecimal.ZERO);
        if (rows.compareTo(BigDecimal.valueOf(Long.MAX_VALUE / 2)) > 0) {
            throw new TenonException(ErrorCode.LIMIT_EXCEEDED, name + " cannot give more than 2^62 rows");
        }
        return new RangeSource(name, type, start, step, rows.longValueExact());
    }

    @Override
    public List<Field> fields() {
        return List.of(new Field(name, type, false));
    }

    @Override
    public List<Split> splits() {
        long length = Math.max(ROWS_PER_SPLIT, rowCount / MAX_SPLITS);
        return LongStream.iterate(0, row -> row < rowCount, row -> row + length)
                .<Split>mapToObj(row -> new Run(type, start + row * step, step, Math.min(length, rowCount - row)))
                .toList();
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new Reader();
    }

    /** Samples a shorter range with the same ends, since sampling a long one would have to count through it. */
    @Override
    public TableSample sample() {
        long stride = Math.max(1, rowCount / ROWS_PER_SPLIT) | 1;
        TableSample sample = new TableSample(new RangeSource(name, type, start, step * stride, rowCount / stride));
        sample.record(0, new ColumnStatistics((double) rowCount, 0, List.of(), true, true));
        return sample;
    }

    @Override
    public boolean isUnique(List<Integer> fields) {
        return !fields.isEmpty() || rowCount <= 1;
    }

    private record Run(Type type, long first, long step, long rowCount) implements Split {
        @Override
        public ValueRange range(int field) {
            long last = first + (rowCount - 1) * step;
            return new ValueRange(
                    Values.fromLong(type, Math.min(first, last)),
                    Values.fromLong(type, Math.max(first, last)),
                    false,
                    true);
        }
    }

    private static final class Reader implements TableReader {
        private Run run = new Run(Type.BIGINT, 0, 1, 0);
        private long windowStart;
        private long windowEnd;

        @Override
        public void open(Split split) {
            run = (Run) split;
            windowEnd = 0;
        }

        @Override
        public int advance(int maxRows) {
            windowStart = windowEnd;
            windowEnd = Math.min(run.rowCount(), windowStart + maxRows);
            return (int) (windowEnd - windowStart);
        }

        @Override
        public Vector read(int column, int[] rows, int count, Scratch scratch) {
            long first = run.first() + windowStart * run.step();
            long[] values = scratch.longs(count);
            for (int i = 0; i < count; i++) {
                values[i] = first + rows[i] * run.step();
            }
            return new LongVector(count, values, null);
        }

        @Override
        public void close() {
            // It holds nothing.
        }
    }
}
