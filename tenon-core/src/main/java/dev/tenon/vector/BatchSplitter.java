package dev.tenon.vector;

import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * Splits a batch into consecutive slices that are each safe to copy.
 *
 * <p>A batch in flight only refers to its strings, so after a join or a dictionary lookup its rows can add up to far more
 * than the memory that it occupies. Whatever copies rows therefore splits them first. A batch of narrow rows comes out
 * whole, and a row that alone is over the limit is a slice of its own. The slices borrow from the batch.
 */
public final class BatchSplitter implements Iterator<Batch> {
    /** Below half a G1 region, the size from which an array occupies whole regions and is never moved. */
    public static final int MAX_STRING_BYTES = 256 << 10;

    /** With very many columns the limit rises, so that a slice still has enough rows to outweigh its vectors' overhead. */
    private static final int STRING_BYTES_PER_COLUMN = 1 << 10;

    private final Batch batch;
    private int position;

    public BatchSplitter(Batch batch) {
        this.batch = batch;
    }

    /** The slices of a batch, made as they are asked for. */
    public static Iterable<Batch> split(Batch batch) {
        return () -> new BatchSplitter(batch);
    }

    /** Whether the batch would be its own only slice. */
    public static boolean fits(Batch batch) {
        return batch.size() <= Batch.maxRows(batch.columnCount()) && leadingRowsThatFit(batch) == batch.size();
    }

    @Override
    public boolean hasNext() {
        return position < batch.size();
    }

    @Override
    public Batch next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        int most = Math.min(batch.size() - position, Batch.maxRows(batch.columnCount()));
        Batch rest = batch.slice(position, most, Scratch.HEAP);
        Batch slice = rest.slice(0, leadingRowsThatFit(rest), Scratch.HEAP);
        position += slice.size();
        return slice;
    }

    private static int leadingRowsThatFit(Batch rows) {
        long limit = Math.max(MAX_STRING_BYTES, (long) STRING_BYTES_PER_COLUMN * rows.columnCount());
        List<Vector> columns = rows.stringColumns();
        long total = 0;
        for (Vector column : columns) {
            total += column.stringBytes();
        }
        if (total <= limit) {
            return rows.size();
        }
        List<long[]> lengths = columns.stream().map(PackedValues::lengths).toList();
        int row = 0;
        for (long bytes = 0; bytes <= limit; row++) {
            for (long[] column : lengths) {
                bytes += column[row];
            }
        }
        return Math.max(1, row - 1);
    }
}
