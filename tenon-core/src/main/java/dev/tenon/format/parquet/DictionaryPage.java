package dev.tenon.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.function.Function;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** The dictionary of the column chunk that is being read. It is loaded when the first page needs it. */
final class DictionaryPage implements AutoCloseable {
    /** A dictionary of numbers is small if the chunk has this many rows for each entry. Then it pays to work on the entries. */
    private static final int MIN_ROWS_PER_ENTRY = 8;

    private final ParquetColumn column;
    private final Reservation memory;
    private final ReservedBuffer buffer;
    private final Function<ReservedBuffer, PageFetcher.Loaded> loader;
    private long chunkRows;
    private long decodedBytes;
    private int size;

    /** Once it is loaded, it is either decoded or left in the buffer. */
    private @Nullable Vector decoded;

    private @Nullable PageValues encoded;
    private @Nullable Vector decodedWithNull;

    DictionaryPage(ParquetColumn column, Reservation memory, Function<ReservedBuffer, PageFetcher.Loaded> loader) {
        this.column = column;
        this.memory = memory;
        this.buffer = new ReservedBuffer(memory);
        this.loader = loader;
    }

    static int entryCount(PageHeader header) {
        int count = header.getDictionary_page_header().getNum_values();
        MalformedException.check(count > 0, "its dictionary is empty");
        return count;
    }

    /** Moves on to a chunk of so many rows. */
    void open(long rows) {
        chunkRows = rows;
        decoded = null;
        encoded = null;
        decodedWithNull = null;
    }

    /** The values of a data page with these ids. */
    PageValues values(HybridDecoder ids) {
        if (decoded == null && encoded == null) {
            load();
        }
        return encoded != null
                ? new DictionaryValues.InPlace(ids, encoded, size)
                : new DictionaryValues.Decoded(ids, requireNonNull(decoded));
    }

    /** The entries of a small dictionary of numbers, or null. A NULL follows them from the first call that asks for it. */
    @Nullable
    Vector smallNumbers(boolean withNull) {
        if (decoded == null || decoded instanceof BytesVector || !isSmall()) {
            return null;
        } else if (withNull && decodedWithNull == null) {
            int[] rows = Rows.range(0, size + 1, Scratch.HEAP);
            rows[size] = Rows.NONE;
            reserve(decodedBytes + decoded.retainedBytes() + size);
            decodedWithNull = Vectors.gatherOrNull(decoded, rows, size + 1, Scratch.HEAP);
        }
        return decodedWithNull == null ? decoded : decodedWithNull;
    }

    /** No vector refers to the buffer, so it can always be recycled. */
    @Override
    public void close() {
        open(0);
        buffer.recycle();
        reserve(0);
    }

    /** Each chunk gets a new vector that borrows nothing, since vectors that outlive the chunk may share it. */
    private void load() {
        PageFetcher.Loaded page = loader.apply(buffer);
        size = entryCount(page.header());
        int length = page.bytes().remaining();
        PageValues entries = PlainValues.of(column, page.bytes(), size);
        if (column.physical().isNumber() && !isSmall()) {
            reserve(0);
            encoded = entries;
            return;
        }
        reserve(length + (long) Long.BYTES * size);
        Vector vector = entries.range(0, size, Scratch.HEAP);
        decoded = vector instanceof BytesVector ? vector.copy() : vector;
        if (length > PageStreamer.ALWAYS_LOADED_BYTES) {
            buffer.close();
        }
    }

    private boolean isSmall() {
        return size < Rows.MAX_BATCH_SIZE && (long) size * MIN_ROWS_PER_ENTRY <= chunkRows;
    }

    private void reserve(long bytes) {
        memory.grow(bytes - decodedBytes);
        decodedBytes = bytes;
    }
}
