package dev.tenon.execute.aggregate;

import static dev.tenon.function.MomentStates.COUNT;
import static dev.tenon.function.MomentStates.MEAN_X;
import static dev.tenon.function.MomentStates.MEAN_Y;
import static dev.tenon.function.MomentStates.PAIR_FIELDS;
import static dev.tenon.function.MomentStates.SINGLE_FIELDS;
import static dev.tenon.function.MomentStates.XX;
import static dev.tenon.function.MomentStates.XY;
import static dev.tenon.function.MomentStates.YY;

import dev.tenon.function.AggregateFunction;
import dev.tenon.function.MomentStates;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/**
 * The state of variance, covariance and correlation: the count, the means, and the sums of products of deviations from
 * the means.
 *
 * <p>Deviations are summed as rows come, and never found as a difference of large squares, so values far from zero lose
 * no digits (Chan, Golub and LeVeque, "Updating Formulae and a Pairwise Algorithm for Computing Sample Variances").
 */
final class Moments implements Accumulator {
    private final int fields;
    private final Scratch scratch = new Scratch();
    private double[] moments = {};

    Moments(boolean ofPairs) {
        this.fields = ofPairs ? PAIR_FIELDS : SINGLE_FIELDS;
    }

    @Override
    public void grow(int groups) {
        if ((long) groups * fields > moments.length) {
            moments = Arrays.copyOf(moments, Capacity.grown(moments.length, (long) groups * fields));
        }
    }

    /** Adds doubles, or merges serialized states. */
    @Override
    public void add(int[] groups, Vector values, int count) {
        if (values instanceof DoubleVector) {
            addPairs(groups, values, values, count);
            return;
        }
        scratch.reset();
        BytesVector states = BytesVector.of(values, scratch);
        double[] state = new double[fields];
        for (int row = 0; row < count; row++) {
            if (!states.isNull(row)) {
                read(states, row, state);
                mergeState(groups[row], state, 0);
            }
        }
    }

    /** Adds pairs of doubles, or merges the serialized states that both arguments have. */
    @Override
    public void addPairs(int[] groups, Vector first, Vector second, int count) {
        if (!(first instanceof DoubleVector firsts)) {
            add(groups, first, count);
            return;
        }
        double[] xs = firsts.values();
        double[] ys = ((DoubleVector) second).values();
        double[] oneRow = new double[PAIR_FIELDS];
        oneRow[COUNT] = 1;
        for (int row = 0; row < count; row++) {
            if (!first.isNull(row) && !second.isNull(row)) {
                oneRow[MEAN_X] = xs[row];
                oneRow[MEAN_Y] = ys[row];
                mergeState(groups[row], oneRow, 0);
            }
        }
    }

    @Override
    public void clear() {
        Arrays.fill(moments, 0);
    }

    @Override
    public void combine(int from, int into) {
        mergeState(into, moments, from * fields);
    }

    private void mergeState(int group, double[] other, int start) {
        double added = other[start + COUNT];
        if (added == 0) {
            return;
        }
        int own = group * fields;
        double share = added / (moments[own + COUNT] + added);
        double weight = moments[own + COUNT] * share;
        double apartX = other[start + MEAN_X] - moments[own + MEAN_X];
        moments[own + COUNT] += added;
        moments[own + MEAN_X] += apartX * share;
        moments[own + XX] += other[start + XX] + apartX * weight * apartX;
        if (fields == PAIR_FIELDS) {
            double apartY = other[start + MEAN_Y] - moments[own + MEAN_Y];
            moments[own + MEAN_Y] += apartY * share;
            moments[own + YY] += other[start + YY] + apartY * weight * apartY;
            moments[own + XY] += other[start + XY] + apartX * weight * apartY;
        }
    }

    @Override
    public Vector state(int[] groups, int count, Scratch outputScratch) {
        BytesVector states = MomentStates.allocate(count, fields, outputScratch);
        for (int i = 0; i < count; i++) {
            for (int field = 0; field < fields; field++) {
                MomentStates.set(states, i, field, moments[groups[i] * fields + field]);
            }
        }
        return states;
    }

    @Override
    public long retainedBytes() {
        return (long) Double.BYTES * moments.length;
    }

    /**
     * Computes a statistical function from states. The result is NULL for no rows and, for a sample statistic, for one
     * row.
     */
    static Vector finish(AggregateFunction function, Vector values, Scratch outputScratch) {
        BytesVector states = BytesVector.of(values, outputScratch);
        int lostDegrees = switch (function) {
            case STDDEV_SAMP, VAR_SAMP, COVAR_SAMP -> 1;
            default -> 0;
        };
        double[] results = outputScratch.doubles(states.size());
        boolean[] nulls = outputScratch.booleans(states.size());
        double[] state = new double[function.arity() == 2 ? PAIR_FIELDS : SINGLE_FIELDS];
        for (int row = 0; row < states.size(); row++) {
            read(states, row, state);
            double freedom = state[COUNT] - lostDegrees;
            nulls[row] = freedom <= 0;
            results[row] = switch (function) {
                case STDDEV_SAMP, STDDEV_POP -> Math.sqrt(state[XX] / freedom);
                case VAR_SAMP, VAR_POP -> state[XX] / freedom;
                case CORR -> state[XY] / (Math.sqrt(state[XX]) * Math.sqrt(state[YY]));
                default -> state[XY] / freedom;
            };
        }
        return new DoubleVector(states.size(), results, nulls);
    }

    private static void read(BytesVector states, int row, double[] state) {
        for (int field = 0; field < state.length; field++) {
            state[field] = MomentStates.get(states, row, field);
        }
    }
}
