package dev.tenon.execute.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.BitmapKeyFilter;
import dev.tenon.vector.BloomKeyFilter;
import dev.tenon.vector.KeyFilter;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.RangeKeyFilter;
import dev.tenon.vector.Vector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a hash join has learnt of one of its build keys, for the scans on its probe side. The join publishes it once,
 * before those scans start.
 */
public final class BuildKeys {
    /** A bitmap this long stays in a core's cache, and beats a Bloom filter however few its keys. */
    private static final long CACHED_BITMAP_BITS = 1 << 23;
    /** Past that, a bitmap may be up to twice the size of the Bloom filter, being exact and cheaper to test. */
    private static final int BITMAP_BITS_PER_KEY = 32;
    /** Adding a key costs about as much as testing a row, so with more keys than this per row a filter cannot pay. */
    private static final double MAX_KEYS_PER_SCANNED_ROW = 0.5;
    /** Below this many keys a filter costs too little to reason about. */
    private static final int FEW_KEYS = 4096;

    private final Type type;
    private long scannedRows;
    private boolean none;
    private @Nullable LongRange range;
    private @Nullable KeyFilter filter;

    public BuildKeys(Type type) {
        this.type = type;
    }

    /** Notes, while the query is put together, that a scan of so many rows will use these keys. */
    public void addScan(long rows) {
        scannedRows += rows;
    }

    /** Takes the canonical keys, their number and, if they are longs, their range. */
    public void publish(
            Stream<Vector> keys,
            long count,
            @Nullable LongRange keyRange,
            Reservation memory,
            OperatorContext context) {
        range = keyRange;
        none = keyRange == null ? count == 0 : keyRange.isEmpty();
        if (none || scannedRows == 0) {
            return;
        }
        boolean dense =
                keyRange != null && keyRange.span() <= Math.max(CACHED_BITMAP_BITS, BITMAP_BITS_PER_KEY * count);
        long bytes = dense ? BitmapKeyFilter.bytesFor(requireNonNull(keyRange)) : BloomKeyFilter.bytesFor(count);
        if (count > Math.max(FEW_KEYS, scannedRows * MAX_KEYS_PER_SCANNED_ROW) || !context.tryPin(memory, bytes)) {
            filter = keyRange == null ? null : new RangeKeyFilter(keyRange);
            return;
        }
        memory.grow(bytes);
        filter = dense ? new BitmapKeyFilter(requireNonNull(keyRange)) : new BloomKeyFilter(count);
        keys.forEach(filter::add);
    }

    public void release() {
        filter = null;
    }

    @Nullable
    KeyFilter filter() {
        return filter;
    }

    /** Whether a column with these values may hold one of the keys. */
    boolean mayOccurIn(ValueRange values) {
        if (none || !values.mayHaveValues()) {
            return false;
        }
        if (range == null) {
            return true;
        }
        Object min = values.min();
        Object max = values.max();
        return (min == null || canonical(min) <= range.max()) && (max == null || canonical(max) >= range.min());
    }

    private long canonical(Object value) {
        return type.isFloatingPoint() ? Values.sortable(((Number) value).doubleValue()) : Values.toLong(type, value);
    }
}
