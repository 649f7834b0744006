package dev.tenon.catalog.source;

import dev.tenon.vector.Batch;
import java.util.List;

/**
 * Takes a query's rows into a table or file: all of them or, if it is closed before {@link #commit}, none.
 *
 * @param <P> a piece that is ready to append, such as an encoded row group
 */
public interface TableWriter<P> extends AutoCloseable {
    /** How many rows it likes in a piece. It may be given somewhat more, or fewer. */
    int rowsPerPiece();

    /** Does the costly part, on many threads at once. The batches borrow nothing, and have at least one row in all. */
    P encode(List<Batch> batches);

    /** Called by one thread, in the order of the rows. */
    void append(P piece);

    void commit();

    @Override
    void close();
}
