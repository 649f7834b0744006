package dev.tenon.storage;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.format.parquet.EncodedRowGroup;
import dev.tenon.format.parquet.PagedFile;
import java.io.Serializable;

/** A Parquet file of a {@link StoredTable}: rows of one tablet, in the order of the sort key. Immutable. */
public final class DataFile implements Part, Serializable {
    /** The size at which a writer starts a new file. It is kept moderate because changing one row rewrites its whole file. */
    static final long FULL_ROWS = 8 * EncodedRowGroup.DEFAULT_ROWS;

    static final long FULL_BYTES = 128L << 20;

    private static final long serialVersionUID = 1L;

    private final int number;
    private final WrittenFile written;

    DataFile(int number, WrittenFile written) {
        this.number = number;
        this.written = written;
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public Tablet tablet() {
        return written.tablet();
    }

    @Override
    public long rowCount() {
        return written.rowCount();
    }

    @Override
    public double fullness() {
        return Math.max((double) rowCount() / FULL_ROWS, (double) byteCount() / FULL_BYTES);
    }

    public String path() {
        return written.file().path();
    }

    public long byteCount() {
        return written.file().fingerprint().bytes();
    }

    WrittenFile written() {
        return written;
    }

    PagedFile open() {
        return written.file().open();
    }
}
