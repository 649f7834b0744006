package dev.tenon.format.parquet;

import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Finds the pages of a column chunk that has no page directory, by reading their headers in order, each once. */
final class PageHeaders {
    private final PageFetcher fetcher;
    private final ColumnChunkInfo chunk;
    private final long chunkRows;

    /** The data pages whose headers have been read and whose rows have not been passed. */
    private final List<DataPage> ahead = new ArrayList<>();

    private long nextOffset;
    private long nextRow;
    private PageFetcher.@Nullable Page dictionary;

    /** A page with the rows of the chunk from {@code firstRow} up to {@code endRow}. */
    record DataPage(PageFetcher.Page page, long firstRow, long endRow) {
        int size() {
            return page.header().getUncompressed_page_size();
        }

        long rowCount() {
            return endRow - firstRow;
        }

        Encoding encoding() {
            PageHeader header = page.header();
            return header.getType() == PageType.DATA_PAGE
                    ? header.getData_page_header().getEncoding()
                    : header.getData_page_header_v2().getEncoding();
        }
    }

    PageHeaders(PageFetcher fetcher, ColumnChunkInfo chunk, long chunkRows) {
        this.fetcher = fetcher;
        this.chunk = chunk;
        this.chunkRows = chunkRows;
        this.nextOffset = chunk.start();
    }

    /** The page of a row. Earlier pages cannot be asked for afterwards. */
    DataPage moveTo(long row) {
        while (ahead(0).endRow() <= row) {
            ahead.remove(0);
        }
        return ahead(0);
    }

    /** The page so many after the one that it moved to last. */
    DataPage ahead(int distance) {
        while (ahead.size() <= distance) {
            readHeader();
        }
        return ahead.get(distance);
    }

    /** The dictionary page, if one came before the data pages found so far. */
    PageFetcher.@Nullable Page dictionary() {
        return dictionary;
    }

    private void readHeader() {
        PageFetcher.Page page = fetcher.pageAt(chunk, nextOffset);
        nextOffset = page.end();
        if (page.header().getType() == PageType.DICTIONARY_PAGE && page.header().isSetDictionary_page_header()) {
            dictionary = page;
        }
        int rowCount = rowCount(page.header());
        MalformedException.check(
                rowCount >= 0 && rowCount <= chunkRows - nextRow, "it has more values than its row group has rows");
        if (rowCount > 0) {
            ahead.add(new DataPage(page, nextRow, nextRow + rowCount));
            nextRow += rowCount;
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
}
