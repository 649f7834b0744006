package dev.tenon.spill;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesInterner;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Serializes batches for spill files and shuffles. The format never outlives a statement or an in-memory table, so it
 * may change.
 *
 * <pre>
 * batch    rows, columns, then each column
 * column   its form, its NULL flags as bits if it has any, then its values
 * longs    the least, a width of 0 to 8 bytes, and each value's distance from the least in that width
 * strings  their lengths as longs, then their bytes; coded ones are the entries in use, then the ids as longs
 * </pre>
 */
public final class BatchCodec {
    private static final byte LONGS = 0;
    private static final byte WIDE = 1;
    private static final byte DOUBLES = 2;
    private static final byte STRINGS = 3;
    private static final byte CODED = 4;

    /** Numbers are written and read as whole words, which may reach this far past the end. */
    static final int SLACK = Long.BYTES;

    private byte[] bytes;
    private int position;

    /** A codec at the start of the array, which grows as it is written. */
    BatchCodec(byte[] bytes) {
        this.bytes = bytes;
    }

    /** A codec to {@link #encode} with. */
    public BatchCodec() {
        this(new byte[SLACK]);
    }

    public static Batch decode(byte[] block) {
        return new BatchCodec(block).read();
    }

    /** The batch in an array of its own. */
    public byte[] encode(Batch batch) {
        position = 0;
        write(batch);
        return Arrays.copyOf(bytes, position + SLACK);
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return position;
    }

    void write(Batch batch) {
        writeWord(batch.size(), Integer.BYTES);
        writeWord(batch.columnCount(), Integer.BYTES);
        batch.columns().forEach(this::writeColumn);
    }

    Batch read() {
        int rows = (int) readWord(Integer.BYTES);
        Vector[] columns = new Vector[(int) readWord(Integer.BYTES)];
        for (int column = 0; column < columns.length; column++) {
            boolean[] nulls = readNulls(rows);
            columns[column] = readValues(rows).withNulls(nulls);
        }
        return Batch.of(rows, List.of(columns));
    }

    private void writeColumn(Vector vector) {
        int rows = vector.size();
        writeNulls(vector.nulls(), rows);
        if (vector instanceof LongVector longs) {
            writeWord(LONGS, 1);
            writeLongs(longs);
        } else if (vector instanceof WideVector wide) {
            writeWord(WIDE, 1);
            writeLongs(new LongVector(rows, wide.high(), wide.nulls()));
            writeLongs(new LongVector(rows, wide.low(), wide.nulls()));
        } else if (vector instanceof DoubleVector doubles) {
            writeWord(DOUBLES, 1);
            writeLongs(rows, row -> Double.doubleToRawLongBits(doubles.values()[row]));
        } else if (vector instanceof DictionaryVector coded) {
            writeWord(CODED, 1);
            BytesInterner entries = new BytesInterner();
            int[] ids = new int[rows];
            entries.internAll(coded, ids);
            writeWord(entries.size(), Integer.BYTES);
            writeStrings(entries.snapshot());
            writeLongs(rows, row -> ids[row]);
        } else {
            writeWord(STRINGS, 1);
            writeStrings(BytesVector.of(vector, Scratch.HEAP));
        }
    }

    private Vector readValues(int rows) {
        return switch ((byte) readWord(1)) {
            case LONGS -> new LongVector(rows, readLongs(rows), null);
            case WIDE -> new WideVector(rows, readLongs(rows), readLongs(rows), null);
            case DOUBLES ->
                new DoubleVector(
                        rows,
                        Arrays.stream(readLongs(rows))
                                .mapToDouble(Double::longBitsToDouble)
                                .toArray(),
                        null);
            case CODED -> {
                BytesVector entries = readStrings((int) readWord(Integer.BYTES));
                yield new DictionaryVector(rows, readInts(rows), entries, null);
            }
            default -> readStrings(rows);
        };
    }

    private void writeNulls(boolean @Nullable [] nulls, int rows) {
        writeWord(nulls == null ? 0 : 1, 1);
        for (int first = 0; nulls != null && first < rows; first += Long.SIZE) {
            long word = 0;
            for (int row = first; row < Math.min(rows, first + Long.SIZE); row++) {
                word |= (long) (nulls[row] ? 1 : 0) << row;
            }
            writeWord(word, Long.BYTES);
        }
    }

    private boolean @Nullable [] readNulls(int rows) {
        if (readWord(1) == 0) {
            return null;
        }
        boolean[] nulls = new boolean[rows];
        for (int first = 0; first < rows; first += Long.SIZE) {
            long word = readWord(Long.BYTES);
            for (int row = first; row < Math.min(rows, first + Long.SIZE); row++) {
                nulls[row] = ((word >>> row) & 1) != 0;
            }
        }
        return nulls;
    }

    private void writeStrings(BytesVector strings) {
        writeLongs(strings.size(), strings::length);
        makeRoom(strings.totalLength());
        for (int row = 0; row < strings.size(); row++) {
            System.arraycopy(strings.data(), strings.starts()[row], bytes, position, strings.length(row));
            position += strings.length(row);
        }
    }

    private BytesVector readStrings(int rows) {
        int[] ends = readInts(rows);
        int[] starts = new int[rows];
        int length = 0;
        for (int row = 0; row < rows; row++) {
            starts[row] = length;
            length += ends[row];
            ends[row] = length;
        }
        position += length;
        return new BytesVector(rows, Arrays.copyOfRange(bytes, position - length, position), starts, ends, null);
    }

    private void writeLongs(int rows, IntToLongFunction value) {
        long[] values = new long[rows];
        Arrays.setAll(values, value);
        writeLongs(new LongVector(rows, values, null));
    }

    private void writeLongs(LongVector longs) {
        LongRange range = LongRange.of(longs);
        int width = range.isEmpty() ? 0 : Long.BYTES - Long.numberOfLeadingZeros(range.max() - range.min()) / Byte.SIZE;
        writeWord(range.min(), Long.BYTES);
        writeWord(width, 1);
        makeRoom((long) width * longs.size());
        long[] values = longs.values();
        for (int row = 0; row < longs.size(); row++) {
            Bytes.putLong(bytes, position + row * width, values[row] - range.min());
        }
        position += width * longs.size();
    }

    private long[] readLongs(int rows) {
        long least = readWord(Long.BYTES);
        int width = (int) readWord(1);
        long mask = maskOf(width);
        long[] values = new long[rows];
        for (int row = 0; row < rows; row++) {
            values[row] = least + (Bytes.getLong(bytes, position + row * width) & mask);
        }
        position += width * rows;
        return values;
    }

    private int[] readInts(int rows) {
        long[] longs = readLongs(rows);
        int[] ints = new int[rows];
        for (int row = 0; row < rows; row++) {
            ints[row] = (int) longs[row];
        }
        return ints;
    }

    private void writeWord(long word, int width) {
        makeRoom(width);
        Bytes.putLong(bytes, position, word);
        position += width;
    }

    private long readWord(int width) {
        position += width;
        return Bytes.getLong(bytes, position - width) & maskOf(width);
    }

    private void makeRoom(long length) {
        if (position + length + SLACK > bytes.length) {
            bytes = Arrays.copyOf(bytes, Capacity.grown(bytes.length, position + length + SLACK));
        }
    }

    private static long maskOf(int width) {
        return width == Long.BYTES ? -1 : (1L << (width * Byte.SIZE)) - 1;
    }
}
