package dev.tenon.catalog.source;

import dev.tenon.type.ValueRange;
import java.io.Serializable;

/** A piece of a {@link TableSource}, such as a row group. */
public interface Split extends Serializable {
    /** The number of rows, which may be an estimate. */
    long rowCount();

    /** What is known for certain of one field without reading it. Scans skip a split on the strength of this. */
    ValueRange range(int field);

    /** The average size of a field's values, or 0 if it is unknown. A scan of very long values runs on fewer threads. */
    default long valueBytes(int field) {
        return 0;
    }
}
