package dev.tenon.execute.pipeline;

import dev.tenon.expression.Column;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A sink that buffers its rows as spillable chunks, in morsel order. Given a row limit, it drops the morsels past the
 * limit and stops the tasks that read them.
 */
public final class RowCollector implements Sink, Sink.Writer {
    private final ChunkStore store;
    private final long wantedRows;
    private final NavigableMap<Integer, Morsel> morsels = new TreeMap<>();
    private long rows;
    private volatile int firstUnwantedMorsel = Integer.MAX_VALUE;

    private static final class Morsel {
        final List<Chunk> chunks = new ArrayList<>();
        long rows;
    }

    public RowCollector(ChunkStore store) {
        this(store, Long.MAX_VALUE);
    }

    public RowCollector(ChunkStore store, long wantedRows) {
        this.store = store;
        this.wantedRows = wantedRows;
    }

    @Override
    public Writer newWriter() {
        return this;
    }

    @Override
    public boolean keepsOrder() {
        return wantedRows != Long.MAX_VALUE;
    }

    @Override
    public boolean wants(int morsel) {
        return morsel < firstUnwantedMorsel && wantedRows > 0;
    }

    @Override
    public void accept(int morsel, Batch batch) {
        store.addCopy(batch, chunk -> list(morsel, chunk));
    }

    /** As {@link #accept}, for a batch that borrows nothing. */
    public void keep(int morsel, Batch batch) {
        list(morsel, store.add(batch));
    }

    /** Hands over all rows. The caller frees the chunks. */
    public synchronized List<Chunk> takeChunks() {
        List<Chunk> chunks = morsels.values().stream()
                .flatMap(morsel -> morsel.chunks.stream())
                .toList();
        morsels.clear();
        return chunks;
    }

    /** As {@link #takeChunks}, for reading by position. */
    public RandomAccessRows takeRows(List<Column> layout) {
        return new ChunkedRows(takeChunks(), Layouts.types(layout));
    }

    private synchronized void list(int number, Chunk chunk) {
        Morsel morsel = morsels.computeIfAbsent(number, unused -> new Morsel());
        morsel.chunks.add(chunk);
        morsel.rows += chunk.rows();
        rows += chunk.rows();
        if (rows >= wantedRows) {
            dropSurplus();
        }
    }

    private void dropSurplus() {
        while (rows - morsels.lastEntry().getValue().rows >= wantedRows) {
            Morsel surplus = morsels.pollLastEntry().getValue();
            rows -= surplus.rows;
            surplus.chunks.forEach(Chunk::free);
        }
        firstUnwantedMorsel = morsels.lastKey();
    }
}
