package dev.tenon.cluster.task;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Subfields;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table restricted to the row ranges that are assigned to one task. */
record SplitRangeSource(TableSource table, @Override List<LeafInput.SplitRange> splits) implements TableSource {
    @Override
    public String name() {
        return table.name();
    }

    @Override
    public List<Field> fields() {
        return table.fields();
    }

    @Override
    public TableSample sample() {
        return new TableSample(this);
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new RangeOfSplit(table.newReader(fields, memory));
    }

    /** Skips the rows before each range, which is cheap because a reader decodes only the columns it is asked for. */
    private static final class RangeOfSplit implements TableReader {
        private final TableReader delegate;
        private long position;
        private long from;
        private long to;

        RangeOfSplit(TableReader delegate) {
            this.delegate = delegate;
        }

        @Override
        public void prune(int column, Subfields used) {
            delegate.prune(column, used);
        }

        @Override
        public void open(Split split) {
            LeafInput.SplitRange range = (LeafInput.SplitRange) split;
            delegate.open(range.split());
            position = 0;
            from = range.from();
            to = range.to();
        }

        @Override
        public int advance(int maxRows) {
            while (position < from) {
                if (move(from, maxRows) == 0) {
                    return 0;
                }
            }
            return position < to ? move(to, maxRows) : 0;
        }

        private int move(long end, int maxRows) {
            int size = delegate.advance((int) Math.min(maxRows, end - position));
            position += size;
            return size;
        }

        @Override
        public Vector read(int column, int[] rows, int count, Scratch scratch) {
            return delegate.read(column, rows, count, scratch);
        }

        @Override
        public @Nullable LongRange windowRange(int column) {
            return delegate.windowRange(column);
        }

        @Override
        public void close() {
            delegate.close();
        }
    }
}
