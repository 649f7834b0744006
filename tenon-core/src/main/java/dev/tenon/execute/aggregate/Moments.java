package dev.tenon.execute.aggregate;

import dev.tenon.function.AggregateFunction;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.Arrays;

/**
 * The count, the means, and the sums of products of deviations from the means, of pairs of doubles. A single value is
 * paired with itself.
 *
 * <p>Deviations are summed as rows come, and never found as a difference of large squares, so values far from zero lose
 * no digits (Chan, Golub and LeVeque, "Updating Formulae and a Pairwise Algorithm for Computing Sample Variances").
 */
final class Moments implements Accumulator {
    private static final int COUNT = 0;
    private static final int MEAN_X = 1;
    private static final int MEAN_Y = 2;
    private static final int XX = 3;
    private static final int YY = 4;
    private static final int XY = 5;
    private static final int FIELDS = 6;
    private static final int STATE_BYTES = FIELDS * Double.BYTES;

    private final Scratch scratch = new Scratch();
    private double[] moments = {};

    @Override
    public void grow(int groups) {
        int length = Capacity.checked((long) groups * FIELDS);
        if (length > moments.length) {
            moments = Arrays.copyOf(moments, Capacity.grown(moments.length, length));
        }
    }

    /** Takes doubles, or states. */
    @Override
    public void add(int[] groups, Vector values, int count) {
        if (values instanceof DoubleVector) {
            addPairs(groups, values, values, count);
            return;
        }
        scratch.reset();
        BytesVector states = BytesVector.of(values, scratch);
        ByteBuffer bytes = ByteBuffer.wrap(states.data());
        double[] state = new double[FIELDS];
        for (int row = 0; row < count; row++) {
            if (!states.isNull(row)) {
                read(bytes, states.starts()[row], state);
                absorb(groups[row], state, 0);
            }
        }
    }

    @Override
    public void addPairs(int[] groups, Vector first, Vector second, int count) {
        double[] xs = ((DoubleVector) first).values();
        double[] ys = ((DoubleVector) second).values();
        double[] single = new double[FIELDS];
        single[COUNT] = 1;
        for (int row = 0; row < count; row++) {
            if (!first.isNull(row) && !second.isNull(row)) {
                single[MEAN_X] = xs[row];
                single[MEAN_Y] = ys[row];
                absorb(groups[row], single, 0);
            }
        }
    }

    @Override
    public void combine(int from, int into) {
        absorb(into, moments, from * FIELDS);
    }

    private void absorb(int group, double[] other, int start) {
        double added = other[start + COUNT];
        if (added == 0) {
            return;
        }
        int own = group * FIELDS;
        double share = added / (moments[own + COUNT] + added);
        double weight = moments[own + COUNT] * share;
        double apartX = other[start + MEAN_X] - moments[own + MEAN_X];
        double apartY = other[start + MEAN_Y] - moments[own + MEAN_Y];
        moments[own + COUNT] += added;
        moments[own + MEAN_X] += apartX * share;
        moments[own + MEAN_Y] += apartY * share;
        moments[own + XX] += other[start + XX] + apartX * weight * apartX;
        moments[own + YY] += other[start + YY] + apartY * weight * apartY;
        moments[own + XY] += other[start + XY] + apartX * weight * apartY;
    }

    @Override
    public Vector state(int[] groups, int count, Scratch lender) {
        byte[] data = lender.bytes(Capacity.checked((long) count * STATE_BYTES));
        DoubleBuffer fields = ByteBuffer.wrap(data).asDoubleBuffer();
        int[] starts = lender.ints(count);
        int[] ends = lender.ints(count);
        for (int i = 0; i < count; i++) {
            fields.put(moments, groups[i] * FIELDS, FIELDS);
            starts[i] = i * STATE_BYTES;
            ends[i] = starts[i] + STATE_BYTES;
        }
        return new BytesVector(count, data, starts, ends, null);
    }

    @Override
    public long retainedBytes() {
        return (long) Double.BYTES * moments.length;
    }

    /** A statistical function's results. That of a sample is NULL for one row, as all are for none. */
    static Vector finish(AggregateFunction function, Vector values, Scratch lender) {
        BytesVector states = BytesVector.of(values, lender);
        ByteBuffer bytes = ByteBuffer.wrap(states.data());
        int spent = switch (function) {
            case STDDEV_SAMP, VAR_SAMP, COVAR_SAMP -> 1;
            default -> 0;
        };
        double[] results = lender.doubles(states.size());
        boolean[] nulls = lender.booleans(states.size());
        double[] state = new double[FIELDS];
        for (int row = 0; row < states.size(); row++) {
            read(bytes, states.starts()[row], state);
            double freedom = state[COUNT] - spent;
            nulls[row] = freedom <= 0;
            results[row] = switch (function) {
                case STDDEV_SAMP, STDDEV_POP -> Math.sqrt(state[XX] / freedom);
                case CORR -> state[XY] / (Math.sqrt(state[XX]) * Math.sqrt(state[YY]));
                default -> state[XY] / freedom;
            };
        }
        return new DoubleVector(states.size(), results, nulls);
    }

    private static void read(ByteBuffer bytes, int start, double[] state) {
        for (int field = 0; field < FIELDS; field++) {
            state[field] = bytes.getDouble(start + field * Double.BYTES);
        }
    }
}
