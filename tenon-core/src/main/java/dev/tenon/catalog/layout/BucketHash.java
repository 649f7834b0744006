package dev.tenon.catalog.layout;

import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.Arrays;
import java.util.List;

/**
 * The hash function that assigns rows to buckets. It is part of the stored format, so it never changes and shares no code
 * with in-memory hashing. Equal values have equal hashes, even as integers of different widths.
 */
public final class BucketHash {
    private static final long OF_NULL = 0x7F4A7C159E3779B9L;

    private BucketHash() {}

    /** The bucket of each row. {@code keys} has the bucket columns, of these types. */
    public static int[] buckets(List<Type> types, Batch keys, int count, Scratch scratch) {
        long[] hashes = scratch.longs(keys.size());
        Arrays.fill(hashes, 0, keys.size(), 0);
        for (int column = 0; column < types.size(); column++) {
            long[] words = words(Keys.canonical(types.get(column), keys.column(column), scratch), scratch);
            Nulls.replace(words, keys.column(column).nulls(), keys.size(), OF_NULL);
            for (int row = 0; row < keys.size(); row++) {
                hashes[row] = mix(hashes[row] + words[row]);
            }
        }
        int[] buckets = scratch.ints(keys.size());
        for (int row = 0; row < keys.size(); row++) {
            buckets[row] = (int) (((hashes[row] >>> Integer.SIZE) * count) >>> Integer.SIZE);
        }
        return buckets;
    }

    private static long[] words(Vector values, Scratch scratch) {
        long[] words = scratch.longs(values.size());
        if (values instanceof LongVector longs) {
            System.arraycopy(longs.values(), 0, words, 0, values.size());
        } else if (values instanceof WideVector wide) {
            for (int row = 0; row < values.size(); row++) {
                // The mix of 0 is 0, so a high word that only extends the sign adds nothing.
                words[row] = wide.low()[row] + mix(wide.high()[row] - (wide.low()[row] >> 63));
            }
        } else {
            BytesVector strings = BytesVector.of(values, scratch);
            for (int row = 0; row < values.size(); row++) {
                words[row] = word(strings.data(), strings.starts()[row], strings.ends()[row]);
            }
        }
        return words;
    }

    private static long word(byte[] bytes, int start, int end) {
        long hash = (long) end - start;
        for (int offset = start; offset < end; offset += Long.BYTES) {
            int length = end - offset;
            hash = mix(hash)
                    + (length < Long.BYTES
                            ? Bytes.getPartialLong(bytes, offset, length)
                            : Bytes.getLong(bytes, offset));
        }
        return hash;
    }

    /** The finalizer of MurmurHash3. */
    private static long mix(long word) {
        long hash = (word ^ (word >>> 33)) * 0xFF51AFD7ED558CCDL;
        hash = (hash ^ (hash >>> 33)) * 0xC4CEB9FE1A85EC53L;
        return hash ^ (hash >>> 33);
    }
}
