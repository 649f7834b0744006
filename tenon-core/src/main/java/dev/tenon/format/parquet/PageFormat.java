package dev.tenon.format.parquet;

import java.io.Serializable;
import org.apache.parquet.format.CompressionCodec;

/**
 * How the pages of a file are cut and compressed.
 *
 * @param maxDictionaryBytes a column whose dictionary would be larger in a row group has none there
 * @param packs whether integers are packed as differences. Neither those nor ids into a dictionary are then compressed:
 *     they are smaller than Snappy would make them, and several times as fast to write and read.
 */
public record PageFormat(CompressionCodec codec, int maxRows, int maxBytes, int maxDictionaryBytes, boolean packs)
        implements Serializable {
    /** An index join reads a page, and a dictionary, for one row. A page of one batch still costs a scan next to nothing. */
    public static final PageFormat TABLE = new PageFormat(CompressionCodec.SNAPPY, 2048, 64 << 10, 32 << 10, true);

    /** A search looks at a few values of a page, so decompressing it would be most of the work. */
    public static final PageFormat INDEX = new PageFormat(CompressionCodec.UNCOMPRESSED, 256, 16 << 10, 0, true);

    /** For files that are only scanned, by readers of any age. A reader holds one page of each column, so a page should fit in its cache. */
    static PageFormat large(CompressionCodec codec) {
        return new PageFormat(codec, 1 << 17, 1 << 20, 1 << 20, false);
    }
}
