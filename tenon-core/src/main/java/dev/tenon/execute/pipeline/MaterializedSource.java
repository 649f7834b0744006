package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.io.Reader;

/** A source over rows that a pipeline breaker has materialized, with an optional offset and limit. */
public final class MaterializedSource implements Source {
    private final int batchSize;
    private RandomAccessRows rows = RandomAccessRows.NONE;
    private int first;
    private int count;

    public MaterializedSource(int batchSize) {
        this.batchSize = batchSize;
    }

    public void hold(RandomAccessRows held, long offset, long limit) {
        rows = held;
        first = (int) Math.min(offset, held.size());
        count = (int) Math.min(limit, held.size() - first);
    }

    @Override
    public int morselCount() {
        return Morsels.count(count, Morsels.ROWS);
    }

    @Override
    public Reader newReader() {
        RandomAccessRows.Cursor cursor = rows.newCursor();
        return new RangeReader(Math.min(batchSize, Batch.rowsThatFit(rows.size(), rows.bytes()))) {
            @Override
            public void open(int morsel) {
                setMorsel(morsel, count);
            }

            @Override
            protected int lengthAt(int position, int most) {
                return cursor.contiguousRows(first + position, most);
            }

            @Override
            protected Batch read(int position, int size, Scratch outputScratch) {
                return cursor.read(first + position, size, outputScratch);
            }
        };
    }

    public void release() {
        rows.release();
        rows = RandomAccessRows.NONE;
    }
}
