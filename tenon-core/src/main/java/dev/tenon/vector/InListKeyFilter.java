package dev.tenon.vector;

import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.stream.IntStream;

/** The keys themselves, where they are few. Each is kept as bytes that sort as it does, whatever its type. */
public final class InListKeyFilter implements KeyFilter {
    /** Doris's limit. A list is searched from end to end for each split. */
    public static final int MAX_KEYS = 1024;

    private final Storage storage;
    private final BytesInterner keys = new BytesInterner();

    /** An empty filter for the canonical values of a type. */
    public InListKeyFilter(Type type) {
        this.storage = Keys.canonicalType(type).storage();
    }

    /** Whether it has been given too many keys, and so must not be used. */
    public boolean isOverfull() {
        return keys.size() > MAX_KEYS;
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
    public int[] test(Vector rows, Scratch scratch) {
        if (rows instanceof DictionaryVector coded && coded.dictionary().size() < rows.size()) {
            return Rows.gather(test(coded.dictionary(), scratch), coded.ids(), rows.size(), scratch);
        }
        BytesVector bytes = asBytes(rows, scratch);
        int[] passes = scratch.ints(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            passes[row] =
                    keys.find(bytes.data(), bytes.starts()[row], bytes.ends()[row]) == BytesInterner.ABSENT ? 0 : 1;
        }
        return passes;
    }

    @Override
    public boolean mayHaveKeyWithin(Vector bounds) {
        BytesVector ends = asBytes(bounds, Scratch.HEAP);
        BytesVector all = keys.snapshot();
        return IntStream.range(0, all.size())
                .anyMatch(key -> (bounds.isNull(0) || Keys.compare(all, key, ends, 0) >= 0)
                        && (bounds.isNull(1) || Keys.compare(all, key, ends, 1) <= 0));
    }

    private BytesVector asBytes(Vector values, Scratch scratch) {
        if (storage == Storage.BYTES) {
            return BytesVector.of(values, scratch);
        }
        WideVector words = WideVector.of(values, scratch);
        int width = 2 * Long.BYTES;
        BytesVector bytes = new BytesVector(
                values.size(),
                scratch.bytes(values.size() * width),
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
