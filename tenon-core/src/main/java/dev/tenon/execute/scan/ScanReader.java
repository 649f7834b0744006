package dev.tenon.execute.scan;

import dev.tenon.catalog.Split;
import dev.tenon.catalog.TableReader;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.profile.Counter;
import dev.tenon.type.Type;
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
    private final SmallBatches gathered;

    /** Whether the window's rows are still to be given, having had to wait for those gathered before them. */
    private boolean waiting;

    private long rowsRead;

    ScanReader(
            List<? extends Split> splits,
            TableReader reader,
            Reservation buffers,
            ScanFilters filters,
            int columns,
            int[] output,
            List<Type> outputTypes,
            OperatorContext context) {
        this.gathered = new SmallBatches(outputTypes, context.batchSize());
        this.splits = splits;
        this.reader = reader;
        this.buffers = buffers;
        this.filters = filters;
        this.window = ScanWindow.over(reader, columns);
        this.output = output;
        this.context = context;
    }

    @Override
    public void open(int morsel) {
        reader.open(splits.get(morsel));
    }

    @Override
    public @Nullable Batch next() {
        if (waiting) {
            waiting = false;
            return window.columns(output);
        }
        int size = reader.advance(context.batchSize());
        if (size == 0) {
            return gathered.isEmpty() ? null : gathered.take();
        }
        rowsRead += size;
        window.begin(size);
        filters.apply(window);
        if (window.size() == 0) {
            return Batch.EMPTY;
        }
        if (window.size() < size && gathered.isSmall(window.size())) {
            return gathered.add(window.columns(output)) ? gathered.take() : Batch.EMPTY;
        }
        waiting = !gathered.isEmpty();
        return waiting ? gathered.take() : window.columns(output);
    }

    @Override
    public void close() {
        reader.close();
        buffers.close();
        context.profile().add(Counter.ROWS_READ, rowsRead);
        filters.report(context.profile());
    }
}
