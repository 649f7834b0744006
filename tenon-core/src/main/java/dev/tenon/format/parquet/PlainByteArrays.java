package dev.tenon.format.parquet;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** The PLAIN encoding of byte arrays: each is a length of four bytes, then its bytes. Values point into the page. */
final class PlainByteArrays implements PageValues {
    private final ParquetColumn column;
    private final byte[] data;
    private final int pageEnd;

    /** How many values have been passed. The last of them is {@code data[start .. end)}, and the next length follows. */
    private int passed;

    private int start;
    private int end;

    PlainByteArrays(ParquetColumn column, Cursor page, int valueCount) {
        this.column = column;
        this.data = page.data();
        this.pageEnd = page.position() + page.remaining();
        this.end = page.take((long) valueCount * Integer.BYTES);
    }

    @Override
    public Vector range(int first, int count, Scratch scratch) {
        return gather(first, Rows.ascending(count), count, scratch);
    }

    @Override
    public Vector gather(int base, int[] rows, int count, Scratch scratch) {
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        byte[] bytes = data;
        int limit = pageEnd;
        int next = passed;
        int valueStart = start;
        int valueEnd = end;
        for (int i = 0; i < count; i++) {
            for (int wanted = base + rows[i]; next <= wanted; next++) {
                int length = Bytes.getInt(bytes, valueEnd);
                valueStart = valueEnd + Integer.BYTES;
                MalformedException.check(length >= 0 && length <= limit - valueStart, "a string runs past its page");
                valueEnd = valueStart + length;
            }
            starts[i] = valueStart;
            ends[i] = valueEnd;
        }
        passed = next;
        start = valueStart;
        end = valueEnd;
        return column.convert(new BytesVector(count, bytes, starts, ends, null), scratch);
    }
}
