package dev.tenon.execute.aggregate;

import dev.tenon.type.Binary;
import dev.tenon.type.Type;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** MIN or MAX of strings. A group copies a string only when it is a new extreme, which soon becomes rare. */
final class BytesMinMax implements Accumulator {
    /** An array's header, the reference to it, and its prefix. */
    private static final int OVERHEAD_BYTES = 32;

    /** From this length on, looking for an earlier copy of a value costs less than making another. */
    private static final int LONG_VALUE_BYTES = 256;

    private final int direction;
    private final Scratch scratch = new Scratch();
    private byte[] @Nullable [] best = new byte[0][];
    /** For each group, at most the {@link #prefixes prefix} of its extreme. */
    private long[] bestPrefixes = {};

    private long bytes;

    BytesMinMax(boolean greatest) {
        this.direction = greatest ? 1 : -1;
    }

    @Override
    public void grow(int groups) {
        if (groups > best.length) {
            best = Arrays.copyOf(best, Capacity.grown(best.length, groups));
            bestPrefixes = Arrays.copyOf(bestPrefixes, best.length);
        }
    }

    @Override
    public void add(int[] groups, Vector values, int count) {
        scratch.reset();
        BytesVector strings = BytesVector.of(values, scratch);
        long[] prefixes = prefixes(strings, count);
        for (int row = 0; row < count; row++) {
            int start = strings.starts()[row];
            int end = strings.ends()[row];
            if (prefixes[row] >= bestPrefixes[groups[row]]
                    && !strings.isNull(row)
                    && beats(strings.data(), start, end, groups[row])) {
                bestPrefixes[groups[row]] = prefixes[row];
                byte[] beaten = best[groups[row]];
                bytes += end - start - (beaten == null ? 0 : beaten.length);
                best[groups[row]] = Arrays.copyOfRange(strings.data(), start, end);
            }
        }
    }

    @Override
    public void clear() {
        Arrays.fill(best, null);
        Arrays.fill(bestPrefixes, 0);
        bytes = 0;
    }

    @Override
    public void combine(int from, int into) {
        byte[] candidate = best[from];
        if (candidate != null && beats(candidate, 0, candidate.length, into)) {
            best[into] = candidate;
            bestPrefixes[into] = bestPrefixes[from];
        }
    }

    @Override
    public Vector state(int[] groups, int count, Scratch outputScratch) {
        // Many rows of a window have the same extreme, which must not be copied for each.
        IdentityHashMap<byte[], Integer> longValues = new IdentityHashMap<>();
        VectorBuilder values = VectorBuilder.of(Type.BLOB, count);
        int[] positions = outputScratch.ints(count);
        for (int i = 0; i < count; i++) {
            byte[] value = best[groups[i]];
            Integer known = value == null || value.length < LONG_VALUE_BYTES
                    ? null
                    : longValues.putIfAbsent(value, values.size());
            positions[i] = known == null ? values.size() : known;
            if (known == null) {
                values.add(value == null ? null : new Binary(value));
            }
        }
        return values.size() == count ? values.build() : values.build().gather(positions, count, outputScratch);
    }

    @Override
    public long retainedBytes() {
        return bytes + (long) OVERHEAD_BYTES * best.length;
    }

    /**
     * The first bytes of each string as a number from 0 up: a string with a smaller one loses. The loop does nothing else, so that
     * the cache misses of strings that a join has scattered overlap.
     */
    private long[] prefixes(BytesVector strings, int count) {
        long[] prefixes = scratch.longs(count);
        long inverted = direction > 0 ? 0 : -1;
        for (int row = 0; row < count; row++) {
            int start = strings.starts()[row];
            long first = strings.length(row) >= Long.BYTES
                    ? Bytes.getLong(strings.data(), start)
                    : Bytes.getPartialLong(strings.data(), start, strings.length(row));
            prefixes[row] = (Long.reverseBytes(first) ^ inverted) >>> 1;
        }
        return prefixes;
    }

    private boolean beats(byte[] data, int start, int end, int group) {
        byte[] holder = best[group];
        return holder == null || direction * Arrays.compareUnsigned(data, start, end, holder, 0, holder.length) > 0;
    }
}
