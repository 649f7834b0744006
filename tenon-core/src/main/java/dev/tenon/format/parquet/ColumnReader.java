package dev.tenon.format.parquet;

import dev.tenon.catalog.source.DictionaryIds;
import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Storage;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import dev.tenon.vector.Vectors;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the chunks of one column, reusing its page buffers.
 *
 * <p>It does nothing until rows are asked for. Then it loads only the page that holds the rows, and the dictionary if
 * that page uses it. It finds the page in the chunk's directory or, without one, by the headers of those before. Rows
 * are asked for in ascending order.
 *
 * <p>A page that is too large to load is left to a {@link PageStreamer}.
 */
final class ColumnReader implements FieldReader {
    private static final Vector BOOLEANS = new LongVector(2, new long[] {0, 1}, null);

    /** Tenon ends a page at 64 kB, so this many of them are about a batch. */
    private static final int OWN_PAGES_PER_WINDOW = 8;

    private final ParquetColumn column;
    private final PageFetcher fetcher;
    private final ReservedBuffer pageBuffer;
    private final ReservedBuffer spareBuffer;
    private final DictionaryPage dictionary;
    private final DefinitionLevels levels;
    private final PageStreamer streamer;

    /** All levels of the loaded page, for a leaf of a nested column. Its values then stand in the place of rows here. */
    private final @Nullable PageLevels allLevels;

    private ColumnChunkInfo chunk = ColumnChunkInfo.ABSENT;
    private PageHeaders headers;
    private long pagesRead;

    /** The loaded page holds the rows of the chunk from {@code pageStart} up to {@code pageEnd}. */
    private long pageStart;

    private long pageEnd;
    private boolean pageHasNulls;

    /** The decoder of the loaded page; null when all of its rows are NULL. */
    private @Nullable PageValues values;

    ColumnReader(ParquetColumn column, PageFetcher fetcher, Reservation memory) {
        this(column, fetcher, memory, null);
    }

    ColumnReader(ParquetColumn column, PageFetcher fetcher, Reservation memory, @Nullable PageLevels allLevels) {
        this.allLevels = allLevels;
        this.column = column;
        this.fetcher = fetcher;
        this.pageBuffer = new ReservedBuffer(memory);
        this.spareBuffer = new ReservedBuffer(memory);
        this.dictionary = new DictionaryPage(column, memory, this::loadDictionary);
        this.levels = new DefinitionLevels(memory);
        this.streamer = new PageStreamer(column, fetcher, memory);
        this.headers = new PageHeaders(fetcher, chunk, 0);
    }

    @Override
    public void open(ColumnChunkInfo next, long rowCount) {
        chunk = next;
        streamer.open(next);
        headers = new PageHeaders(fetcher, next, rowCount);
        dictionary.open(rowCount);
        pageEnd = 0;
    }

    /** The average over a chunk does not tell, as long strings may follow many short ones. */
    @Override
    public long windowEnd(long start, long end) {
        if (column.physical() != PhysicalType.BYTE_ARRAY) {
            return end;
        }
        PageDirectory pages = chunk.pages();
        if (pages != null) {
            int last = Math.min(pages.pageOf((int) start) + OWN_PAGES_PER_WINDOW, pages.firstRows().length - 1);
            return Math.min(end, pages.firstRows()[last]);
        }
        return chunk.plainBytes() <= Batch.TARGET_BYTES ? end : windowEndByHeaders(start, end);
    }

    @Override
    public Vector read(long windowStart, int[] rows, int count, Scratch scratch) {
        seek(windowStart + rows[0]);
        if (windowStart + rows[count - 1] < pageEnd) {
            return readInPage(windowStart, rows, count, scratch);
        }
        return readAcrossPages(windowStart, rows, count, scratch);
    }

    @Override
    public @Nullable DictionaryIds readIds(long start, long end, Scratch scratch) {
        if (column.field().type().storage() == Storage.BYTES || column.physical() == PhysicalType.BOOLEAN) {
            return null;
        }
        seek(start);
        Vector entries = dictionary.smallNumbers(pageHasNulls);
        if (entries == null || end > pageEnd || !(values instanceof DictionaryValues coded)) {
            return null;
        }
        int first = (int) (start - pageStart);
        int count = (int) (end - start);
        return new DictionaryIds(
                entries,
                pageHasNulls ? levels.readIds(coded, first, count, scratch) : coded.ids(first, count, scratch));
    }

    @Override
    public long pagesRead() {
        return pagesRead;
    }

    @Override
    public void recycle() {
        pageBuffer.recycle();
        spareBuffer.recycle();
    }

    @Override
    public void close() {
        pageBuffer.close();
        spareBuffer.close();
        levels.close();
        dictionary.close();
        streamer.close();
    }

    boolean isOnLastPage() {
        return pageEnd >= chunk.values();
    }

    /** For a leaf of a nested column: loads the page after the last one. */
    void loadNextPage() {
        seek(pageEnd);
    }

    /** For such a leaf in a chunk with a directory: loads a page by its number. */
    void loadPage(PageDirectory pages, int page) {
        PageFetcher.Loaded loaded = fetcher.loadKnown(
                chunk, pages.offsets()[page], pages.offsets()[page + 1], pages.checksums()[page + 1], pageBuffer);
        pageStart = 0;
        pageEnd = loaded.header().getData_page_header().getNum_values();
        load(loaded, null);
    }

    /** The values at these ascending positions of the loaded page. */
    Vector readInPage(int[] positions, int count, Scratch scratch) {
        return readInPage(pageStart, positions, count, scratch);
    }

    private long windowEndByHeaders(long start, long end) {
        PageHeaders.DataPage page = headers.moveTo(start);
        PageFetcher.Page entries = headers.dictionary();

        if (streamer.streams(page)) {
            return windowEndInStreamedPage(start, Math.min(end, page.endRow()));
        } else if (entries != null && streamer.streamsDictionary(entries)) {
            long rows = streamer.dictionaryWindowRows(entries, DictionaryPage.entryCount(entries.header()));
            return Math.min(Math.min(end, page.endRow()), start + rows);
        }
        long bytes = page.size();
        for (int distance = 1; page.endRow() < end; distance++) {
            page = headers.ahead(distance);
            bytes += page.size();
            if (bytes > Batch.TARGET_BYTES) {
                return page.firstRow();
            }
        }
        return end;
    }

    private long windowEndInStreamedPage(long start, long end) {
        seek(start);
        int nextBatch = streamer.nextBatchStart(valuesBefore(start));
        long last = start + 1;
        while (last < end && valuesBefore(last + 1) <= nextBatch) {
            last++;
        }
        return last;
    }

    private int valuesBefore(long row) {
        int inPage = (int) (row - pageStart);
        return pageHasNulls ? levels.valuesBefore(inPage) : inPage;
    }

    /** Copies the values, since each page replaces the one before in the buffer. A long dictionary entry is copied once. */
    private Vector readAcrossPages(long windowStart, int[] rows, int count, Scratch scratch) {
        VectorBuilder builder = VectorBuilder.of(column.field().type(), count);
        int[] part = scratch.ints(count);
        int[] positions = scratch.ints(count);
        boolean reordered = false;
        for (int done = 0; done < count; ) {
            seek(windowStart + rows[done]);
            int length = 0;
            for (; done + length < count && windowStart + rows[done + length] < pageEnd; length++) {
                part[length] = rows[done + length];
                positions[done + length] = builder.size() + length;
            }
            Vector read = readInPage(windowStart, part, length, scratch);
            if (read instanceof DictionaryVector coded && coded.stringBytes() > BatchSplitter.MAX_STRING_BYTES) {
                System.arraycopy(appendEntries(coded, builder, scratch), 0, positions, done, length);
                reordered = true;
            } else {
                builder.append(read);
            }
            done += length;
        }
        return reordered ? builder.build().gather(positions, count, scratch) : builder.build();
    }

    /** Appends the entries in use and a NULL, and returns the position of each row's value. */
    private static int[] appendEntries(DictionaryVector coded, VectorBuilder builder, Scratch scratch) {
        int[] used = Rows.distinct(coded.ids(), coded.size());
        int[] positions = Rows.positionsIn(used, coded.ids(), coded.size(), scratch);
        for (int row = 0; row < coded.size(); row++) {
            positions[row] = builder.size() + (coded.isNull(row) ? used.length : positions[row]);
        }
        builder.append(coded.dictionary().gather(used, used.length, scratch));
        builder.add(null);
        return positions;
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
            load(
                    fetcher.loadKnown(
                            chunk,
                            pages.offsets()[page],
                            pages.offsets()[page + 1],
                            pages.checksums()[page + 1],
                            pageBuffer),
                    null);
        }
        if (row >= pageEnd) {
            PageHeaders.DataPage next = headers.moveTo(row);
            PageFetcher.Page page = next.page();
            pageStart = next.firstRow();
            pageEnd = next.endRow();
            boolean streamed = streamer.streams(next);
            Cursor bytes = streamed ? streamer.loadHead(next, pageBuffer) : fetcher.load(chunk, page, pageBuffer);
            load(new PageFetcher.Loaded(page.header(), bytes), streamed ? page : null);
        }
    }

    /** @param streamed the page, if only its head is loaded */
    private void load(PageFetcher.Loaded page, PageFetcher.@Nullable Page streamed) {
        pagesRead++;
        int rowCount = (int) (pageEnd - pageStart);
        Cursor bytes = page.bytes();
        boolean nullable = column.field().nullable() || (allLevels != null && column.level() > 0);
        Encoding encoding;
        Cursor encodedRepetitions;
        Cursor encodedLevels;
        if (page.header().getType() == PageType.DATA_PAGE) {
            DataPageHeader header = page.header().getData_page_header();
            MalformedException.check(
                    (!nullable || header.getDefinition_level_encoding() == Encoding.RLE)
                            && (column.repetition() == 0 || header.getRepetition_level_encoding() == Encoding.RLE),
                    "its NULLs have an obsolete encoding, which is not supported");
            encoding = header.getEncoding();
            encodedRepetitions = bytes.slice(column.repetition() > 0 ? bytes.readInt() : 0);
            encodedLevels = bytes.slice(nullable ? bytes.readInt() : 0);
        } else {
            DataPageHeaderV2 header = page.header().getData_page_header_v2();
            encoding = header.getEncoding();
            encodedRepetitions = bytes.slice(header.getRepetition_levels_byte_length());
            encodedLevels = bytes.slice(header.getDefinition_levels_byte_length());
        }
        if (allLevels != null) {
            allLevels.load(encodedRepetitions, encodedLevels.copy(), rowCount);
        }
        int valueCount = nullable ? levels.load(encodedLevels, column.level(), rowCount) : rowCount;
        pageHasNulls = valueCount < rowCount;
        if (valueCount == 0) {
            values = null;
        } else if (streamed == null) {
            values = decoder(encoding, bytes, valueCount);
        } else {
            values = streamer.values(streamed, encoding, bytes, valueCount);
        }
    }

    private PageValues dictionaryValues(HybridDecoder ids) {
        PageFetcher.Page page = headers.dictionary();
        return page != null && streamer.streamsDictionary(page)
                ? streamer.dictionaryValues(ids, page, DictionaryPage.entryCount(page.header()))
                : dictionary.values(ids);
    }

    private PageValues decoder(Encoding encoding, Cursor bytes, int valueCount) {
        if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
            return dictionaryValues(new HybridDecoder(bytes, bytes.readByte()));
        }
        if (encoding == Encoding.RLE && column.physical() == PhysicalType.BOOLEAN) {
            return new DictionaryValues.Decoded(new HybridDecoder(bytes.slice(bytes.readInt()), 1), BOOLEANS);
        }
        if (encoding == Encoding.DELTA_BINARY_PACKED && column.physical().isInteger()) {
            return new DeltaValues(column, bytes, valueCount);
        }
        Cursor plain = encoding == Encoding.PLAIN
                ? bytes
                : Transcoder.toPlain(encoding, column, bytes, valueCount, spareBuffer);
        return PlainValues.of(column, plain, valueCount);
    }

    private PageFetcher.Loaded loadDictionary(ReservedBuffer buffer) {
        PageDirectory pages = chunk.pages();
        if (pages != null) {
            return fetcher.loadKnown(chunk, chunk.start(), pages.offsets()[0], pages.checksums()[0], buffer);
        }
        PageFetcher.Page dictionaryPage = headers.dictionary();
        if (dictionaryPage == null) {
            throw new MalformedException("its dictionary is missing");
        }
        return new PageFetcher.Loaded(dictionaryPage.header(), fetcher.load(chunk, dictionaryPage, buffer));
    }
}
