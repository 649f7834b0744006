package dev.tenon.format.parquet;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Streams the string pages and dictionaries of one column that would take too much of the memory limit if they were loaded.
 * Some writers put a hundred megabytes in one page.
 */
final class PageStreamer implements AutoCloseable {
    /** A page up to this size is always loaded, which is faster than streaming it. */
    static final int ALWAYS_LOADED_BYTES = 4 << 20;

    /** A data page is streamed from this part of the memory limit on, since each thread holds one for each column. */
    private static final int PAGE_SHARE_DIVISOR = 32;

    /** Streaming short strings takes ten times as long as loading them, so a larger page of those is still loaded. */
    private static final int SHORT_VALUES_SHARE_DIVISOR = 8;

    private static final int SHORT_VALUE_BYTES = 128;

    /** A streamed dictionary is read again for each window that refers back, so a larger one is still loaded. */
    private static final int DICTIONARY_SHARE_DIVISOR = 8;

    /** The levels and the delta-encoded lengths before the values take at most this much for each row, and some padding. */
    private static final int HEAD_BYTES_PER_ROW = 8;

    private static final int HEAD_PADDING_BYTES = 64 << 10;

    private final ParquetColumn column;
    private final PageFetcher fetcher;
    private final Reservation memory;
    private final ReservedBuffer valueBuffer;
    private ColumnChunkInfo chunk = ColumnChunkInfo.ABSENT;
    private long streamBytes;

    /** In the current data page, the values at which a window must end. */
    private NavigableSet<Integer> batchStarts = new TreeSet<>();

    PageStreamer(ParquetColumn column, PageFetcher fetcher, Reservation memory) {
        this.column = column;
        this.fetcher = fetcher;
        this.memory = memory;
        this.valueBuffer = new ReservedBuffer(memory);
    }

    void open(ColumnChunkInfo next) {
        chunk = next;
    }

    boolean streams(PageHeaders.DataPage page) {
        boolean hasShortValues = page.size() < SHORT_VALUE_BYTES * page.rowCount();
        return isTooLarge(page.size(), hasShortValues ? SHORT_VALUES_SHARE_DIVISOR : PAGE_SHARE_DIVISOR)
                && (page.encoding() == Encoding.PLAIN || page.encoding() == Encoding.DELTA_LENGTH_BYTE_ARRAY)
                && headBytes(page) < page.size() / 2;
    }

    boolean streamsDictionary(PageFetcher.Page page) {
        return isTooLarge(page.header().getUncompressed_page_size(), DICTIONARY_SHARE_DIVISOR);
    }

    /** Loads enough of a data page to cover all that precedes its strings. */
    Cursor loadHead(PageHeaders.DataPage page, ReservedBuffer target) {
        prepare(page.page());
        int length = (int) headBytes(page);
        byte[] head = target.atLeast(length);
        fetcher.stream(chunk, page.page()).read(head, 0, length);
        return new Cursor(head, 0, length);
    }

    /**
     * The values of a data page. It is read once beforehand, to find {@link #nextBatchStart}.
     *
     * @param head what {@link #loadHead} gave, positioned after the levels
     */
    PageValues values(PageFetcher.Page page, Encoding encoding, Cursor head, int valueCount) {
        batchStarts = strings(page, encoding, head.copy(), valueCount).findBatchStarts(valueCount);
        return strings(page, encoding, head, valueCount);
    }

    /** The first value of the current data page that is too far from this one to be in the same batch. */
    int nextBatchStart(int value) {
        return Objects.requireNonNullElse(batchStarts.higher(value), Integer.MAX_VALUE);
    }

    PageValues dictionaryValues(HybridDecoder ids, PageFetcher.Page dictionary, int entryCount) {
        prepare(dictionary);
        return new StreamedDictionaryValues(ids, strings(dictionary, 0, null), entryCount);
    }

    /** How many rows may be read at once from a streamed dictionary. More rows make fewer passes over it. */
    long dictionaryWindowRows(PageFetcher.Page dictionary, int entryCount) {
        long entryBytes = dictionary.header().getUncompressed_page_size() / entryCount + 1L;
        return 1 + Math.max(Batch.TARGET_BYTES, memory.limit() / PAGE_SHARE_DIVISOR) / entryBytes;
    }

    @Override
    public void close() {
        valueBuffer.close();
        memory.shrink(streamBytes);
        streamBytes = 0;
    }

    private boolean isTooLarge(int size, int shareDivisor) {
        return column.physical() == PhysicalType.BYTE_ARRAY
                && size > ALWAYS_LOADED_BYTES
                && size > memory.limit() / shareDivisor
                && Decompression.canStream(chunk.codec());
    }

    private static long headBytes(PageHeaders.DataPage page) {
        return HEAD_BYTES_PER_ROW * page.rowCount() + HEAD_PADDING_BYTES;
    }

    private void prepare(PageFetcher.Page page) {
        memory.grow(PageStream.RETAINED_BYTES - streamBytes);
        streamBytes = PageStream.RETAINED_BYTES;
        fetcher.verify(page);
    }

    private StreamedByteArrays strings(PageFetcher.Page page, Encoding encoding, Cursor head, int valueCount) {
        DeltaDecoder lengths = encoding == Encoding.PLAIN ? null : Transcoder.lengths(head, valueCount);
        return strings(page, head.position(), lengths);
    }

    private StreamedByteArrays strings(PageFetcher.Page page, int firstValueOffset, @Nullable DeltaDecoder lengths) {
        Supplier<PageStream> streams = () -> {
            PageStream stream = fetcher.stream(chunk, page);
            stream.skip(firstValueOffset);
            return stream;
        };
        return new StreamedByteArrays(column, streams, lengths, valueBuffer);
    }
}
