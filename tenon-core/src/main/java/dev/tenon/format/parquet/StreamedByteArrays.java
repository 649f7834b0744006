package dev.tenon.format.parquet;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The byte arrays of a page that is too large to load, read from a stream of its decompressed bytes. Only the values asked
 * for are held, and each call overwrites those of the one before. Asking for an earlier value starts the stream again,
 * which lets a dictionary be read this way too.
 */
final class StreamedByteArrays implements PageValues {
    private final ParquetColumn column;
    private final Supplier<PageStream> streams;
    private final @Nullable DeltaDecoder lengths;
    private final ReservedBuffer buffer;
    private @Nullable PageStream stream;

    /** How many values the stream has passed. The last of them is in the buffer, from {@code start} to {@code end}. */
    private int passed;

    private int start;
    private int end;

    /**
     * @param streams opens a stream at the first value
     * @param lengths for DELTA_LENGTH_BYTE_ARRAY, which is only read forwards; null for PLAIN
     */
    StreamedByteArrays(
            ParquetColumn column, Supplier<PageStream> streams, @Nullable DeltaDecoder lengths, ReservedBuffer buffer) {
        this.column = column;
        this.streams = streams;
        this.lengths = lengths;
        this.buffer = buffer;
    }

    /**
     * Reads all {@code count} values without keeping any, and returns the number of the first value of each batch of
     * about {@link Batch#TARGET_BYTES}. The instance cannot be used afterwards.
     */
    NavigableSet<Integer> findBatchStarts(int count) {
        NavigableSet<Integer> batchStarts = new TreeSet<>();
        PageStream page = streams.get();
        long bytes = 0;
        for (int value = 0; value < count; value++) {
            int length = nextLength(page);
            page.skip(length);
            bytes += length;
            if (bytes > Batch.TARGET_BYTES) {
                batchStarts.add(value);
                bytes = length;
            }
        }
        return batchStarts;
    }

    @Override
    public Vector range(int first, int count, Scratch scratch) {
        return gather(first, Rows.ascending(count), count, scratch);
    }

    @Override
    public Vector gather(int base, int[] rows, int count, Scratch scratch) {
        if (stream == null || base + rows[0] < passed - 1) {
            stream = streams.get();
            passed = 0;
        }
        byte[] data = buffer.atLeast(0);
        int kept = base + rows[0] == passed - 1 ? end - start : 0;
        System.arraycopy(data, start, data, 0, kept);
        start = 0;
        end = kept;
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            for (int wanted = base + rows[i]; passed <= wanted; passed++) {
                int length = nextLength(stream);
                if (passed < wanted) {
                    stream.skip(length);
                } else {
                    data = buffer.keeping(end, (long) end + length);
                    stream.read(data, end, length);
                    start = end;
                    end += length;
                }
            }
            starts[i] = start;
            ends[i] = end;
        }
        return column.convert(new BytesVector(count, data, starts, ends, null), scratch);
    }

    private int nextLength(PageStream page) {
        return page.checkLength(lengths == null ? page.readInt() : lengths.next());
    }
}
