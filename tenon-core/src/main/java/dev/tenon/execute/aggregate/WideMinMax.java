package dev.tenon.execute.aggregate;

import dev.tenon.type.Int128;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.Arrays;

/** MIN or MAX of 128-bit numbers or intervals. */
final class WideMinMax implements Accumulator {
    /** A group's words: whether it has a value, the value's canonical form, and the value. */
    private static final int PRESENT = 0;

    private static final int KEY_HIGH = 1;
    private static final int KEY_LOW = 2;
    private static final int HIGH = 3;
    private static final int LOW = 4;
    private static final int WORDS = 5;

    private final Type type;
    private final int direction;
    private final Scratch scratch = new Scratch();
    private long[] words = {};

    WideMinMax(Type type, boolean greatest) {
        this.type = type;
        this.direction = greatest ? 1 : -1;
    }

    @Override
    public void grow(int groups) {
        if ((long) groups * WORDS > words.length) {
            words = Arrays.copyOf(words, Capacity.grown(words.length, (long) groups * WORDS));
        }
    }

    @Override
    public void add(int[] groups, Vector values, int count) {
        scratch.reset();
        WideVector wide = WideVector.of(values, scratch);
        WideVector keys = (WideVector) Keys.canonical(type, wide, scratch);
        for (int row = 0; row < count; row++) {
            int at = groups[row] * WORDS;
            if (!wide.isNull(row) && beats(keys.high()[row], keys.low()[row], at)) {
                words[at + PRESENT] = 1;
                words[at + KEY_HIGH] = keys.high()[row];
                words[at + KEY_LOW] = keys.low()[row];
                words[at + HIGH] = wide.high()[row];
                words[at + LOW] = wide.low()[row];
            }
        }
    }

    @Override
    public void clear() {
        Arrays.fill(words, 0);
    }

    @Override
    public void combine(int from, int into) {
        int at = from * WORDS;
        if (words[at + PRESENT] != 0 && beats(words[at + KEY_HIGH], words[at + KEY_LOW], into * WORDS)) {
            System.arraycopy(words, at, words, into * WORDS, WORDS);
        }
    }

    @Override
    public Vector state(int[] groups, int count, Scratch outputScratch) {
        WideVector state = new WideVector(count, outputScratch.longs(count), outputScratch.longs(count), null);
        boolean[] nulls = outputScratch.booleans(count);
        for (int i = 0; i < count; i++) {
            int at = groups[i] * WORDS;
            state.high()[i] = words[at + HIGH];
            state.low()[i] = words[at + LOW];
            nulls[i] = words[at + PRESENT] == 0;
        }
        return (type.kind() == TypeKind.INTERVAL ? state : state.narrowed()).withNulls(nulls);
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * words.length;
    }

    private boolean beats(long high, long low, int at) {
        return words[at + PRESENT] == 0
                || direction * Int128.compare(high, low, words[at + KEY_HIGH], words[at + KEY_LOW]) > 0;
    }
}
