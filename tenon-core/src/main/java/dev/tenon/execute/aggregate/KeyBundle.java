package dev.tenon.execute.aggregate;

import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Concatenates the string keys of a grouping into one string, from partitioning until output. A group then costs one
 * copy, hash and lookup at each step, instead of one for each key.
 *
 * <pre>for each string: its length, or -1 for NULL; then its bytes</pre>
 */
final class KeyBundle {
    private static final int NULL_LENGTH = -1;

    private final List<Type> types;
    private final int[] bundled;
    private final int[] unbundled;

    /** The position of each key in the order: unbundled keys, then bundled ones. */
    private final int[] places;

    private KeyBundle(List<Type> types, boolean bundles) {
        IntPredicate isBundled = key ->
                bundles && types.get(key).storage() == Storage.BYTES && Keys.equalValuesAreIdentical(types.get(key));
        this.types = types;
        this.bundled = IntStream.range(0, types.size()).filter(isBundled).toArray();
        this.unbundled =
                IntStream.range(0, types.size()).filter(isBundled.negate()).toArray();
        this.places = new int[types.size()];
        int[] order =
                IntStream.concat(IntStream.of(unbundled), IntStream.of(bundled)).toArray();
        IntStream.range(0, order.length).forEach(place -> places[order[place]] = place);
    }

    static KeyBundle none(List<Type> types) {
        return new KeyBundle(types, false);
    }

    /**
     * Chooses by a sample of the keys. Strings from small dictionaries are cheaper to partition as ids, and are not
     * bundled.
     */
    static KeyBundle forKeys(List<Type> types, Batch keys) {
        long costly = keys.columns().stream()
                .filter(key -> key instanceof BytesVector
                        || (key instanceof DictionaryVector coded && !coded.hasSmallDictionary()))
                .count();
        return new KeyBundle(types, costly > 1);
    }

    /** The types of the columns that {@link #pack} returns. */
    List<Type> packedTypes() {
        return Stream.concat(
                        IntStream.of(unbundled).mapToObj(types::get),
                        Stream.of(Type.BLOB).limit(bundled.length))
                .toList();
    }

    Batch pack(Batch keys, Scratch scratch) {
        if (bundled.length == 0) {
            return keys;
        }
        int count = keys.size();
        List<BytesVector> parts = IntStream.of(bundled)
                .mapToObj(key -> BytesVector.of(keys.column(key), scratch))
                .toList();
        int[] ends = scratch.ints(count);
        Arrays.fill(ends, 0, count, Integer.BYTES * parts.size());
        parts.forEach(part -> addLengths(part, ends));
        int[] starts = scratch.ints(count);
        long total = 0;
        for (int row = 0; row < count; row++) {
            starts[row] = Capacity.checked(total);
            total += Integer.toUnsignedLong(ends[row]);
        }
        byte[] data = scratch.bytes(Capacity.checked(total));
        System.arraycopy(starts, 0, ends, 0, count);
        parts.forEach(part -> append(part, data, ends));
        return keys.project(unbundled)
                .appendColumns(Batch.of(count, List.of(new BytesVector(count, data, starts, ends, null))));
    }

    /** The inverse of {@link #pack}. The strings refer to the bundles' bytes. */
    Batch unpack(Batch packed, Scratch scratch) {
        if (bundled.length == 0) {
            return packed;
        }
        BytesVector bundles = BytesVector.of(packed.column(unbundled.length), scratch);
        List<Vector> columns = new ArrayList<>(packed.columns().subList(0, unbundled.length));
        int[] positions = bundles.starts();
        while (columns.size() < places.length) {
            BytesVector part = partAt(bundles.data(), positions, packed.size(), scratch);
            columns.add(part);
            positions = part.ends();
        }
        return Batch.of(packed.size(), columns).project(places);
    }

    private static void addLengths(BytesVector part, int[] lengths) {
        for (int row = 0; row < part.size(); row++) {
            lengths[row] += part.isNull(row) ? 0 : part.length(row);
        }
    }

    private static void append(BytesVector part, byte[] data, int[] positions) {
        for (int row = 0; row < part.size(); row++) {
            int length = part.isNull(row) ? 0 : part.length(row);
            Bytes.putInt(data, positions[row], part.isNull(row) ? NULL_LENGTH : length);
            System.arraycopy(part.data(), part.starts()[row], data, positions[row] + Integer.BYTES, length);
            positions[row] += Integer.BYTES + length;
        }
    }

    private static BytesVector partAt(byte[] data, int[] positions, int count, Scratch scratch) {
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        boolean[] nulls = scratch.booleans(count);
        int signs = 0;
        for (int row = 0; row < count; row++) {
            int length = Bytes.getInt(data, positions[row]);
            starts[row] = positions[row] + Integer.BYTES;
            ends[row] = starts[row] + Math.max(0, length);
            nulls[row] = length == NULL_LENGTH;
            signs |= length;
        }
        return new BytesVector(count, data, starts, ends, signs < 0 ? nulls : null);
    }
}
