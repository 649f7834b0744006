package dev.tenon.vector;

import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An exact filter that holds up to {@link #MAX_KEYS} keys of any type, each encoded as bytes in the key's sort order.
 */
public final class InListKeyFilter implements KeyFilter {
    /** The same limit as Apache Doris has for its IN filters. */
    public static final int MAX_KEYS = 1024;

    private static final long serialVersionUID = 1L;

    private final Storage storage;
    private final BytesInterner keys = new BytesInterner();

    /** The keys in ascending order. Computed lazily, by any thread. */
    private volatile @Nullable BytesVector sorted;

    /** An empty filter for the canonical values of a type. */
    public InListKeyFilter(Type type) {
        this.storage = Keys.canonicalType(type).storage();
    }

    /** Whether it has been given too many keys or bytes, and so must not be used. */
    public boolean isOverfull() {
        return keys.size() > MAX_KEYS || keys.stringBytes() > Batch.TARGET_BYTES;
    }

    @Override
    public String kind() {
        return "IN list";
    }

    @Override
    public void add(Vector values) {
        BytesVector bytes = asBytes(values, Scratch.HEAP);
        for (int row = 0; row < bytes.size() && !isOverfull(); row++) {
            if (!values.isNull(row)) {
                keys.intern(bytes.data(), bytes.starts()[row], bytes.ends()[row]);
            }
        }
    }

    @Override
    public int selectValues(Vector rows, int[] selected, Scratch scratch) {
        BytesVector bytes = asBytes(rows, scratch);
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            selected[count] = row;
            count += keys.find(bytes.data(), bytes.starts()[row], bytes.ends()[row]) == BytesInterner.ABSENT ? 0 : 1;
        }
        return count;
    }

    @Override
    public boolean mayHaveKeyWithin(Vector bounds) {
        BytesVector ends = asBytes(bounds, Scratch.HEAP);
        BytesVector all = sortedKeys();
        int low = 0;
        for (int high = bounds.isNull(0) ? 0 : all.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (Keys.compare(all, middle, ends, 0) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < all.size() && (bounds.isNull(1) || Keys.compare(all, low, ends, 1) <= 0);
    }

    private BytesVector sortedKeys() {
        BytesVector known = sorted;
        if (known == null) {
            BytesVector all = keys.snapshot();
            int[] order = IntStream.range(0, all.size())
                    .boxed()
                    .sorted((one, other) -> Keys.compare(all, one, all, other))
                    .mapToInt(Integer::intValue)
                    .toArray();
            known = all.gather(order, order.length, Scratch.HEAP);
            sorted = known;
        }
        return known;
    }

    private BytesVector asBytes(Vector values, Scratch scratch) {
        if (storage == Storage.BYTES) {
            return BytesVector.of(values, scratch);
        }
        WideVector words = WideVector.of(values, scratch);
        int width = 2 * Long.BYTES;
        BytesVector bytes = new BytesVector(
                values.size(),
                scratch.bytes((long) values.size() * width),
                scratch.ints(values.size()),
                scratch.ints(values.size()),
                null);
        for (int row = 0; row < values.size(); row++) {
            Bytes.putLong(bytes.data(), row * width, Long.reverseBytes(words.high()[row] ^ Long.MIN_VALUE));
            Bytes.putLong(bytes.data(), row * width + Long.BYTES, Long.reverseBytes(words.low()[row]));
            bytes.starts()[row] = row * width;
            bytes.ends()[row] = (row + 1) * width;
        }
        return bytes;
    }
}
