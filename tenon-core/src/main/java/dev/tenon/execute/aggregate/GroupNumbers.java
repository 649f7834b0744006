package dev.tenon.execute.aggregate;

import dev.tenon.type.Binary;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import dev.tenon.vector.Vectors;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Numbers the distinct keys of one thread's rows from 0, in order of arrival. It cannot spill, so it
 * keeps the SHA-512 digest of a long string in place of the string.
 */
public final class GroupNumbers {
    /** A string of exactly this length is digested too, so that no string is taken for another's digest. */
    private static final int DIGEST_BYTES = 64;

    private static final int MAX_KEPT_BYTES = 256;

    private final GroupTable table;

    /** Its owner will discard it at about {@code maxBytes}. */
    public GroupNumbers(List<Type> keyTypes, long maxBytes) {
        table = new GroupTable(keyTypes, new AggregateLayout(List.of()), 0, maxBytes);
    }

    /** The group of each row of the keys, valid until the next call. */
    public int[] of(Batch keys) {
        return keys.columnCount() == 0 ? new int[keys.size()] : table.assign(storedForm(keys));
    }

    /** The keys with a digest in place of each long string. */
    public static Batch storedForm(Batch keys) {
        return Batch.of(
                keys.size(),
                keys.columns().stream().map(GroupNumbers::shortened).toList());
    }

    /**
     * The stored form of the keys of {@code count} groups from {@code first} on, valid until the scratch is reset. Long
     * strings are digests, so the batch is good only for {@link #restore}.
     */
    public Batch keys(int first, int count, Scratch scratch) {
        return table.keys(Rows.range(first, count, scratch), count, scratch);
    }

    /** Adds the groups that {@link #keys} gave. */
    public void restore(Batch storedKeys) {
        table.assign(storedKeys);
    }

    public int count() {
        return table.size();
    }

    public long retainedBytes() {
        return table.retainedBytes();
    }

    private static Vector shortened(Vector key) {
        if (!Vectors.isVariableWidth(key)) {
            return key;
        }
        BytesVector strings = BytesVector.of(key, Scratch.HEAP);
        if (IntStream.range(0, strings.size()).noneMatch(row -> isDigested(strings.valueLength(row)))) {
            return key;
        }
        MessageDigest sha512 = sha512();
        VectorBuilder shortened = VectorBuilder.of(Type.BLOB, strings.size());
        for (int row = 0; row < strings.size(); row++) {
            int start = strings.starts()[row];
            int length = strings.valueLength(row);
            if (isDigested(length)) {
                sha512.update(strings.data(), start, length);
                shortened.add(new Binary(sha512.digest()));
            } else {
                shortened.add(new Binary(Arrays.copyOfRange(strings.data(), start, start + length)));
            }
        }
        return shortened.build().withNulls(strings.nulls());
    }

    private static boolean isDigested(int length) {
        return length > MAX_KEPT_BYTES || length == DIGEST_BYTES;
    }

    private static MessageDigest sha512() {
        try {
            return MessageDigest.getInstance("SHA-512");
        } catch (NoSuchAlgorithmException missing) {
            throw new IllegalStateException(missing);
        }
    }
}
