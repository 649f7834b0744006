package dev.tenon.execute.scan;

import dev.tenon.catalog.Split;
import dev.tenon.catalog.TableReader;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.profile.Counter;
import dev.tenon.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's scan: it filters a window of rows, and then reads the rest of the output for those that are left. */
final class ScanReader implements Source.Reader {
    private final List<? extends Split> splits;
    private final TableReader reader;
    private final Reservation buffers;
    private final ScanFilters filters;
    private final ScanWindow window;
    private final int[] output;
    private final OperatorContext context;
    private long rowsRead;

    ScanReader(
            List<? extends Split> splits,
            TableReader reader,
            Reservation buffers,
            ScanFilters filters,
            int columns,
            int[] output,
            OperatorContext context) {
        this.splits = splits;
        this.reader = reader;
        this.buffers = buffers;
        this.filters = filters;
        this.window = new ScanWindow(reader::read, columns);
        this.output = output;
        this.context = context;
    }

    @Override
    public void open(int morsel) {
        reader.open(splits.get(morsel));
    }

    @Override
    public @Nullable Batch next() {
        int size = reader.advance(context.batchSize());
        if (size == 0) {
            return null;
        }
        rowsRead += size;
        window.begin(size);
        filters.apply(window);
        return window.size() == 0 ? Batch.EMPTY : window.columns(output);
    }

    @Override
    public void close() {
        reader.close();
        buffers.close();
        context.profile().add(Counter.ROWS_READ, rowsRead);
        filters.report(context.profile());
    }
}
