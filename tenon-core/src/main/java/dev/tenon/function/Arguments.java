package dev.tenon.function;

import dev.tenon.error.Cancellation;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import org.jspecify.annotations.Nullable;

/**
 * The input of a {@link Kernel} for one batch: one vector per parameter, constants included, with the combined NULL
 * mask and the scratch memory for the result.
 */
public final class Arguments {
    private static final Cancellation NEVER = new Cancellation();

    private final Vector[] vectors;
    private final int count;
    private final boolean @Nullable [] nulls;
    private final Scratch scratch;
    private final Cancellation cancellation;

    private Arguments(
            Vector[] vectors, int count, boolean @Nullable [] nulls, Scratch scratch, Cancellation cancellation) {
        this.vectors = vectors;
        this.count = count;
        this.nulls = nulls;
        this.scratch = scratch;
        this.cancellation = cancellation;
    }

    /** For a kernel whose result is NULL wherever an argument is. */
    public static Arguments propagatingNulls(int count, Scratch scratch, Vector... vectors) {
        boolean[] nulls = null;
        for (Vector vector : vectors) {
            nulls = Nulls.either(nulls, vector.nulls(), count, scratch);
        }
        return new Arguments(vectors, count, nulls, scratch, NEVER);
    }

    /** For a kernel that handles each argument's NULLs itself. */
    public static Arguments keepingNulls(int count, Scratch scratch, Vector... vectors) {
        return new Arguments(vectors, count, null, scratch, NEVER);
    }

    public Arguments with(Cancellation other) {
        return new Arguments(vectors, count, nulls, scratch, other);
    }

    /** A kernel that can run long on one batch must check this regularly. */
    public Cancellation cancellation() {
        return cancellation;
    }

    /** The number of rows. */
    public int count() {
        return count;
    }

    /** The rows whose result is NULL whatever the kernel computes. */
    public boolean @Nullable [] nulls() {
        return nulls;
    }

    public Scratch scratch() {
        return scratch;
    }

    public int arity() {
        return vectors.length;
    }

    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    public Vector vector(int index) {
        return vectors[index];
    }

    public Arguments withNulls(boolean[] flags) {
        return new Arguments(vectors, count, flags, scratch, cancellation);
    }

    /** A copy with one argument replaced. */
    public Arguments with(int index, Vector vector) {
        Vector[] replaced = vectors.clone();
        replaced[index] = vector;
        return new Arguments(replaced, count, nulls, scratch, cancellation);
    }

    public long[] longs(int index) {
        return ((LongVector) vectors[index]).values();
    }

    public double[] doubles(int index) {
        return ((DoubleVector) vectors[index]).values();
    }

    public WideVector wide(int index) {
        return WideVector.of(vectors[index], scratch);
    }

    public BytesVector bytes(int index) {
        return BytesVector.of(vectors[index], scratch);
    }

    public long[] newLongs() {
        return scratch.longs(count);
    }

    public double[] newDoubles() {
        return scratch.doubles(count);
    }

    public TextBuilder newText() {
        return new TextBuilder(count, scratch);
    }

    public LongVector result(long[] values) {
        return new LongVector(count, values, nulls);
    }

    public DoubleVector result(double[] values) {
        return new DoubleVector(count, values, nulls);
    }

    public WideVector result(long[] high, long[] low) {
        return new WideVector(count, high, low, nulls);
    }

    public BytesVector result(TextBuilder text) {
        return text.build(nulls);
    }
}
