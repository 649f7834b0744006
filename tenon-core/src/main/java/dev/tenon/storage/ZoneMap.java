package dev.tenon.storage;

import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Minimum and maximum per block of a clustered column. */
record ZoneMap(long[] minima, long[] maxima) implements Serializable {
    private static final int ROWS = 2048;

    /** Null unless the column is clustered: on average, a block spans less than a quarter of the whole range. */
    static @Nullable ZoneMap of(LongVector values, LongRange whole) {
        int count = (values.size() + ROWS - 1) / ROWS;
        ZoneMap zoneMap = new ZoneMap(new long[count], new long[count]);
        double spans = 0;
        for (int zone = 0; zone < count; zone++) {
            int size = Math.min(ROWS, values.size() - zone * ROWS);
            LongRange range =
                    LongRange.of(values.gather(Rows.range(zone * ROWS, size, Scratch.HEAP), size, Scratch.HEAP));
            zoneMap.minima[zone] = range.min();
            zoneMap.maxima[zone] = range.max();
            spans += (double) range.span();
        }
        return spans / count < (double) whole.span() / 4 ? zoneMap : null;
    }

    LongRange range(int first, int count) {
        LongRange range = LongRange.EMPTY;
        for (int zone = first / ROWS; zone <= (first + count - 1) / ROWS; zone++) {
            range = range.union(new LongRange(minima[zone], maxima[zone]));
        }
        return range;
    }
}
