package dev.tenon.format.parquet;

import java.io.Serializable;
import org.apache.parquet.format.CompressionCodec;

/**
 * The page sizes, dictionary limit and compression with which a file is written.
 *
 * @param maxDictionaryBytes a column whose dictionary would be larger in a row group has none there
 * @param deltaEncodes whether integers are packed as differences. Neither those nor ids into a dictionary are then compressed:
 *     they are smaller than Snappy would make them, and several times as fast to write and read.
 */
public record PageFormat(
        CompressionCodec codec, int maxRows, int maxBytes, int maxDictionaryBytes, boolean deltaEncodes)
        implements Serializable {
    /**
     * For stored tables. Pages and dictionaries are small, since an index join reads one of each for a single row; a
     * page of one batch still costs a scan almost nothing.
     */
    public static final PageFormat TABLE = new PageFormat(CompressionCodec.SNAPPY, 2048, 64 << 10, 32 << 10, true);

    /** For index runs. A search reads only a few values of a page, so decompression would dominate. */
    public static final PageFormat INDEX = new PageFormat(CompressionCodec.UNCOMPRESSED, 256, 16 << 10, 0, true);

    /**
     * For COPY: files that are only scanned, also by old readers. A reader holds one page per column, so a page should
     * fit in the cache.
     */
    static PageFormat large(CompressionCodec codec) {
        return new PageFormat(codec, 1 << 17, 1 << 20, 1 << 20, false);
    }
}
