package dev.tenon.execute.aggregate;

import dev.tenon.type.Type;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/** MIN or MAX of values whose canonical form is a long. MAX is computed as MIN of the bitwise complements. */
final class LongMinMax implements Accumulator {
    private final Type type;
    private final long complement;
    private final GroupNullFlags nullFlags = new GroupNullFlags();
    private final Scratch scratch = new Scratch();
    private long[] least = {};

    LongMinMax(Type type, boolean greatest) {
        this.type = type;
        this.complement = greatest ? -1 : 0;
    }

    @Override
    public void grow(int groups) {
        nullFlags.grow(groups);
        int known = least.length;
        if (groups > known) {
            least = Arrays.copyOf(least, Capacity.grown(known, groups));
            Arrays.fill(least, known, least.length, Long.MAX_VALUE);
        }
    }

    @Override
    public void add(int[] groups, Vector values, int count) {
        long[] candidates = canonical(values).values();
        boolean[] nulls = values.nulls();
        nullFlags.note(groups, nulls, count);
        for (int row = 0; row < count; row++) {
            long candidate = nulls != null && nulls[row] ? Long.MAX_VALUE : candidates[row] ^ complement;
            least[groups[row]] = Math.min(least[groups[row]], candidate);
        }
    }

    @Override
    public void addToFirst(Vector values, int count) {
        nullFlags.noteFirst(values.nulls(), count);
        LongRange range = LongRange.of(canonical(values));
        least[0] = Math.min(least[0], complement == 0 ? range.min() : ~range.max());
    }

    @Override
    public void clear() {
        nullFlags.clear();
        Arrays.fill(least, Long.MAX_VALUE);
    }

    @Override
    public void combine(int from, int into) {
        nullFlags.combine(from, into);
        least[into] = Math.min(least[into], least[from]);
    }

    @Override
    public Vector state(int[] groups, int count, Scratch outputScratch) {
        long[] values = outputScratch.longs(count);
        for (int i = 0; i < count; i++) {
            values[i] = least[groups[i]] ^ complement;
        }
        return Keys.fromCanonical(
                type, new LongVector(count, values, nullFlags.nulls(groups, count, outputScratch)), outputScratch);
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * least.length;
    }

    private LongVector canonical(Vector values) {
        scratch.reset();
        return (LongVector) Keys.canonical(type, values, scratch);
    }

    @Override
    public void allowEmptyGroups() {
        nullFlags.allowEmptyGroups();
    }
}
