package dev.tenon.format.parquet;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import dev.tenon.vector.Vectors;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column, chunk after chunk, into the same buffers.
 *
 * <p>It does nothing until rows are asked for. Then it loads only the page that holds the rows, and the dictionary if
 * that page uses it. It finds the page in the chunk's directory or, without one, by the headers of those before. Rows
 * are asked for in ascending order.
 */
final class ColumnReader implements AutoCloseable {
    private static final Vector BOOLEANS = new LongVector(2, new long[] {0, 1}, null);

    private final ParquetColumn column;
    private final PageFetcher fetcher;
    private final Reservation memory;
    private final ReservedBuffer pageBuffer;
    private final ReservedBuffer spareBuffer;
    private final DefinitionLevels levels;

    private ColumnChunkInfo chunk = ColumnChunkInfo.ABSENT;
    private long chunkRows;
    private long nextPageOffset;
    private PageFetcher.@Nullable Page dictionaryPage;
    private @Nullable Vector dictionary;
    private long dictionaryBytes;
    private long pagesRead;

    /** The loaded page holds the rows of the chunk from {@code pageStart} up to {@code pageEnd}. */
    private long pageStart;

    private long pageEnd;
    private boolean pageHasNulls;

    /** Null when all of the page's rows are NULL. */
    private @Nullable PageValues values;

    ColumnReader(ParquetColumn column, PageFetcher fetcher, Reservation memory) {
        this.column = column;
        this.fetcher = fetcher;
        this.memory = memory;
        this.pageBuffer = new ReservedBuffer(memory);
        this.spareBuffer = new ReservedBuffer(memory);
        this.levels = new DefinitionLevels(memory);
    }

    void open(ColumnChunkInfo next, long rowCount) {
        chunk = next;
        chunkRows = rowCount;
        nextPageOffset = next.start();
        dictionaryPage = null;
        dictionary = null;
        pageEnd = 0;
    }

    /** The rows {@code windowStart + rows[i]} of the chunk; there is at least one. */
    Vector read(long windowStart, int[] rows, int count, Scratch scratch) {
        seek(windowStart + rows[0]);
        if (windowStart + rows[count - 1] < pageEnd) {
            return readInPage(windowStart, rows, count, scratch);
        }
        // The rows cross pages, and each page replaces the one before in the buffer.
        VectorBuilder builder = VectorBuilder.of(column.field().type(), count);
        int[] part = scratch.ints(count);
        for (int done = 0; done < count; ) {
            seek(windowStart + rows[done]);
            int length = 0;
            while (done < count && windowStart + rows[done] < pageEnd) {
                part[length++] = rows[done++];
            }
            builder.append(readInPage(windowStart, part, length, scratch));
        }
        return builder.build();
    }

    long pagesRead() {
        return pagesRead;
    }

    @Override
    public void close() {
        pageBuffer.close();
        spareBuffer.close();
        levels.close();
        reserveForDictionary(0);
    }

    private Vector readInPage(long windowStart, int[] rows, int count, Scratch scratch) {
        int base = (int) (windowStart - pageStart);
        if (values == null) {
            return Vectors.repeat(column.field().type(), null, count, scratch);
        }
        if (pageHasNulls) {
            return levels.read(values, base, rows, count, scratch);
        }
        return rows[count - 1] - rows[0] == count - 1
                ? values.range(base + rows[0], count, scratch)
                : values.gather(base, rows, count, scratch);
    }

    private void seek(long row) {
        PageDirectory pages = chunk.pages();
        if (pages != null && row >= pageEnd) {
            int page = pages.pageOf((int) row);
            pageStart = pages.firstRows()[page];
            pageEnd = pages.firstRows()[page + 1];
            load(fetcher.loadKnown(
                    chunk, pages.offsets()[page], pages.offsets()[page + 1], pages.checksums()[page + 1], pageBuffer));
        }
        while (row >= pageEnd) {
            PageFetcher.Page page = fetcher.pageAt(chunk, nextPageOffset);
            nextPageOffset = page.end();
            if (page.header().getType() == PageType.DICTIONARY_PAGE) {
                dictionaryPage = page;
            }
            int rowCount = rowCount(page.header());
            MalformedException.check(
                    rowCount >= 0 && rowCount <= chunkRows - pageEnd, "it has more values than its row group has rows");
            pageStart = pageEnd;
            pageEnd += rowCount;
            if (row < pageEnd) {
                load(new PageFetcher.Loaded(page.header(), fetcher.load(chunk, page, pageBuffer)));
            }
        }
    }

    private static int rowCount(PageHeader header) {
        if (header.getType() == PageType.DATA_PAGE && header.isSetData_page_header()) {
            return header.getData_page_header().getNum_values();
        }
        if (header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
            return header.getData_page_header_v2().getNum_values();
        }
        return 0;
    }

    private void load(PageFetcher.Loaded page) {
        pagesRead++;
        int rowCount = (int) (pageEnd - pageStart);
        Cursor bytes = page.bytes();
        boolean nullable = column.field().nullable();
        Encoding encoding;
        Cursor encodedLevels;
        if (page.header().getType() == PageType.DATA_PAGE) {
            DataPageHeader header = page.header().getData_page_header();
            MalformedException.check(
                    !nullable || header.getDefinition_level_encoding() == Encoding.RLE,
                    "its NULLs have an obsolete encoding, which is not supported");
            encoding = header.getEncoding();
            encodedLevels = bytes.slice(nullable ? bytes.readInt() : 0);
        } else {
            DataPageHeaderV2 header = page.header().getData_page_header_v2();
            encoding = header.getEncoding();
            bytes.take(header.getRepetition_levels_byte_length());
            encodedLevels = bytes.slice(header.getDefinition_levels_byte_length());
        }
        int valueCount = nullable ? levels.load(encodedLevels, column.level(), rowCount) : rowCount;
        pageHasNulls = valueCount < rowCount;
        values = valueCount == 0 ? null : decoder(encoding, bytes, valueCount);
    }

    private PageValues decoder(Encoding encoding, Cursor bytes, int valueCount) {
        if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
            return new DictionaryValues(new HybridDecoder(bytes, bytes.readByte()), dictionary());
        }
        if (encoding == Encoding.RLE && column.physical() == Physical.BOOLEAN) {
            return new DictionaryValues(new HybridDecoder(bytes.slice(bytes.readInt()), 1), BOOLEANS);
        }
        if (encoding == Encoding.DELTA_BINARY_PACKED && column.physical().isInteger()) {
            return new DeltaValues(column, bytes, valueCount);
        }
        Cursor plain = encoding == Encoding.PLAIN
                ? bytes
                : Transcoder.toPlain(encoding, column, bytes, valueCount, spareBuffer);
        return PlainValues.of(column, plain, valueCount);
    }

    /** Each chunk gets a new dictionary that borrows nothing, since vectors that outlive the chunk may share it. */
    private Vector dictionary() {
        if (dictionary == null) {
            PageFetcher.Loaded page = loadDictionary();
            int size = page.header().getDictionary_page_header().getNum_values();
            MalformedException.check(size > 0, "its dictionary is empty");
            Cursor bytes = page.bytes();
            int length = bytes.remaining();
            PageValues entries = PlainValues.of(column, bytes, size);
            reserveForDictionary(length + (long) Long.BYTES * size);
            Vector decoded = entries.range(0, size, Scratch.HEAP);
            dictionary = decoded instanceof BytesVector ? decoded.copy() : decoded;
        }
        return dictionary;
    }

    private PageFetcher.Loaded loadDictionary() {
        PageDirectory pages = chunk.pages();
        if (pages != null) {
            return fetcher.loadKnown(chunk, chunk.start(), pages.offsets()[0], pages.checksums()[0], spareBuffer);
        }
        if (dictionaryPage == null || !dictionaryPage.header().isSetDictionary_page_header()) {
            throw new MalformedException("its dictionary is missing");
        }
        return new PageFetcher.Loaded(dictionaryPage.header(), fetcher.load(chunk, dictionaryPage, spareBuffer));
    }

    private void reserveForDictionary(long bytes) {
        memory.grow(bytes - dictionaryBytes);
        dictionaryBytes = bytes;
    }
}
