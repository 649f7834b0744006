package dev.tenon.catalog.source;

import dev.tenon.vector.Batch;
import java.util.List;

/**
 * Writes a query's rows to a table or file atomically: all of them or, if it is closed before {@link #commit}, none.
 *
 * @param <P> a run of rows, encoded and ready to append, such as a row group
 */
public interface TableWriter<P> extends AutoCloseable {
    /** The preferred number of rows in one call of {@link #encode}. A call may get somewhat more, or fewer. */
    int preferredRows();

    /**
     * Encodes and compresses rows; many threads call it at once. The batches own their arrays, and have at least one
     * row in all.
     */
    P encode(List<Batch> batches);

    /** Called by one thread, in the order of the rows. */
    void append(P encoded);

    void commit();

    @Override
    void close();
}
