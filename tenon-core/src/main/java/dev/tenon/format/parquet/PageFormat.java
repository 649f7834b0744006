package dev.tenon.format.parquet;

import java.io.Serializable;
import org.apache.parquet.format.CompressionCodec;

/** How the pages of a file are cut and compressed. A column whose dictionary would outgrow its limit in a row group has none there. */
public record PageFormat(CompressionCodec codec, int maxRows, int maxBytes, int maxDictionaryBytes)
        implements Serializable {
    /** An index join reads a page, and a dictionary, for one row. A page of one batch still costs a scan next to nothing. */
    public static final PageFormat TABLE = new PageFormat(CompressionCodec.SNAPPY, 2048, 64 << 10, 32 << 10);

    /** A search looks at a few values of a page, so decompressing it would be most of the work. */
    public static final PageFormat INDEX = new PageFormat(CompressionCodec.UNCOMPRESSED, 256, 16 << 10, 0);

    /** For files that are only scanned. A reader holds one page of each column, so a page should fit in its cache. */
    static PageFormat large(CompressionCodec codec) {
        return new PageFormat(codec, 1 << 17, 1 << 20, 1 << 20);
    }
}
