package dev.tenon.catalog.source;

import dev.tenon.type.ValueRange;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The unit in which a {@link TableSource} is scanned and pruned, such as a row group. */
public interface Split extends Serializable {
    /** The number of rows, which may be an estimate. */
    long rowCount();

    /** Guaranteed bounds on one field's values. Scans skip the split if they rule out a filter. */
    ValueRange range(int field);

    /** What else rules out some of its rows by one field's values; null if nothing does. */
    default @Nullable SkippingIndex index(int field) {
        return null;
    }

    /** Equal for the splits of one tablet or partition folder, which may be unlike all others. A sample covers each. */
    default Object partition() {
        return List.of();
    }

    /** The average size of a field's values, or 0 if it is unknown. A scan of very long values runs on fewer threads. */
    default long valueBytes(int field) {
        return 0;
    }
}
