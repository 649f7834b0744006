package dev.tenon.execute.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.IndexReader;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread's table scan, with late materialization: it filters a window of rows, and then reads the other output
 * columns only for the rows that passed.
 */
public final class ScanReader implements Source.Reader {
    /** How often a split that is being read is compared with a top-N's bound again. */
    private static final int WINDOWS_PER_BOUND_CHECK = 4;

    private final List<? extends Split> splits;
    private final SplitPruner pruner;
    private final PagePruner pages;
    private final Supplier<TableReader> newReader;
    private final int columnCount;
    private final boolean isRemote;
    private TableReader reader;
    private final Reservation buffers;
    private final ScanFilters filters;
    private ScanWindow window;
    private final int[] output;
    private final int windowRows;
    private final OperatorContext context;
    private final BatchCoalescer coalescer;

    /** Whether the current window is still to be returned, after the coalesced rows that precede it. */
    private boolean waiting;

    private long rowsRead;
    private @Nullable Split split;
    private long rowsReadOfSplit;
    private int windows;

    /** Whether a top-N's bound or a Bloom filter has ruled out the rest of the split. */
    private boolean abandoned;

    /** Whether {@link #reader} is a new one, which has yet to be moved to where the previous one was. */
    private boolean detached;

    /** @param readers creates the table reader for the given fields */
    ScanReader(
            PhysicalScan scan,
            Map<RuntimeFilter, ? extends FilterValues> runtimeFilters,
            List<? extends Split> splits,
            SplitPruner pruner,
            BiFunction<List<Integer>, Reservation, TableReader> readers,
            OperatorContext context) {
        List<Column> layout = scan.fields().entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();

        this.splits = splits;
        this.pruner = pruner;
        this.pages = new PagePruner(scan, runtimeFilters, pruner, context);
        this.buffers = context.reserve("reading " + scan.source().name());
        this.newReader =
                () -> readers.apply(scan.fields().values().stream().sorted().toList(), buffers);
        this.reader = newReader.get();
        this.columnCount = layout.size();
        this.isRemote = scan.source() instanceof RemoteSource;
        this.filters = new ScanFilters(scan.filters(), runtimeFilters, layout, context);
        this.windowRows = Math.min(context.batchSize(), Batch.maxRows(layout.size()));
        this.coalescer = new BatchCoalescer(Layouts.types(scan.columns()), windowRows);
        this.window = ScanWindow.over(reader, layout.size());
        this.output = Layouts.positions(scan.columns(), layout);
        this.context = context;
    }

    @Override
    public void open(int morsel) {
        open(splits.get(morsel));
    }

    /** Starts on a split. The previous one need not have been read to its end. */
    public void open(Split next) {
        split = next;
        rowsReadOfSplit = 0;
        detached = false;
        waiting = false;
        coalescer.clear();
        abandoned = pruner.skipsByBound(next) || !pages.open(next);
        if (!abandoned) {
            reader.open(next);
        }
    }

    /** Adds the counters of an index reader to a profile, and returns the partitions that it probed. */
    public Set<Integer> reportLookups(OperatorProfile profile) {
        if (!(reader instanceof IndexReader index)) {
            return Set.of();
        }
        IndexReader.Counters work = index.counters();
        profile.add(Counter.INDEX_PROBES, work.probes());
        profile.add(Counter.TABLE_FETCHES, work.fetches());
        profile.add(Counter.PAGES_READ, work.pages());
        return work.partitions();
    }

    @Override
    public @Nullable Batch next() {
        if (waiting) {
            waiting = false;
            return window.columns(output);
        }
        abandoned =
                abandoned || (++windows % WINDOWS_PER_BOUND_CHECK == 0 && pruner.isPastBound(requireNonNull(split)));
        if (detached && !abandoned) {
            reattach();
        }
        int size = abandoned ? 0 : advance();
        if (size == 0) {
            return coalescer.isEmpty() ? null : coalescer.take();
        }
        window.begin(size);
        filters.apply(window);
        if (window.size() == 0) {
            return Batch.EMPTY;
        }
        Batch passed = window.columns(output);
        if ((passed.size() < size || reader instanceof IndexReader)
                && coalescer.isSmall(passed.size())
                && BatchSplitter.fits(passed)) {
            return coalescer.add(passed) ? coalescer.take() : Batch.EMPTY;
        }
        waiting = !coalescer.isEmpty();
        return waiting ? coalescer.take() : passed;
    }

    @Override
    public double morselProgress() {
        return split == null ? 0 : Math.min(1, (double) rowsReadOfSplit / (double) Math.max(1, split.rowCount()));
    }

    /** Frees the reader's pages and buffers. A server or an index lookup could not be asked for the same rows again. */
    @Override
    public void detach() {
        if (!waiting && !isRemote && !(reader instanceof IndexReader)) {
            reader.close();
            buffers.close();
            reader = newReader.get();
            window = ScanWindow.over(reader, columnCount);
            detached = true;
        }
    }

    @Override
    public void close() {
        reportLookups(context.profile());
        reader.close();
        buffers.close();
        context.profile().add(Counter.ROWS_READ, rowsRead);
        filters.close(context.profile());
    }

    /** Moves the window to the next rows that the page index has not ruled out. */
    private int advance() {
        long skipped = pages.nextWanted(rowsReadOfSplit) - rowsReadOfSplit;
        skip(skipped);
        int size = reader.advance((int) Math.min(windowRows, pages.endOfWanted() - rowsReadOfSplit - skipped));
        rowsReadOfSplit += skipped + size;
        rowsRead += skipped + size;
        return size;
    }

    private void reattach() {
        reader.open(requireNonNull(split));
        skip(rowsReadOfSplit);
        detached = false;
    }

    private void skip(long rows) {
        for (long left = rows; left > 0; ) {
            context.scheduler().check();
            int skipped = reader.advance((int) Math.min(windowRows, left));
            if (skipped == 0) {
                throw new IllegalStateException("A split has fewer rows than were counted in it");
            }
            left -= skipped;
        }
    }
}
