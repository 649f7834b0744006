package dev.tenon.function;

import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Internal: the layout of the states of {@link AggregateFunction#MOMENTS}, and the scalar functions that make them. A
 * state is a BLOB of doubles: the count, the means, and the sums of products of deviations from the means.
 */
public record MomentStates(String name) implements ScalarFunction {
    /** The state of one row, given its one or two doubles. */
    public static final MomentStates OF_ROW = new MomentStates("moments_of");

    /** The state of the same rows, each repeated as often as a double says. */
    public static final MomentStates REPEATED = new MomentStates("repeat_moments");

    /** The fields. Single values have only the first three. */
    public static final int COUNT = 0;

    public static final int MEAN_X = 1;
    public static final int XX = 2;
    public static final int MEAN_Y = 3;
    public static final int YY = 4;
    public static final int XY = 5;
    public static final int SINGLE_FIELDS = 3;
    public static final int PAIR_FIELDS = 6;

    private static final VarHandle DOUBLES =
            MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);

    /** Room for this many states, whose fields are not yet set. */
    public static BytesVector allocate(int count, int fields, Scratch scratch) {
        int length = fields * Double.BYTES;
        byte[] data = scratch.bytes(Capacity.checked((long) count * length));
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        for (int row = 0; row < count; row++) {
            starts[row] = row * length;
            ends[row] = starts[row] + length;
        }
        return new BytesVector(count, data, starts, ends, null);
    }

    public static double get(BytesVector states, int row, int field) {
        return (double) DOUBLES.get(states.data(), states.starts()[row] + field * Double.BYTES);
    }

    public static void set(BytesVector states, int row, int field, double value) {
        DOUBLES.set(states.data(), states.starts()[row] + field * Double.BYTES, value);
    }

    @Override
    public Type resultType() {
        return Type.BLOB;
    }

    @Override
    public boolean isDeterministic() {
        return true;
    }

    @Override
    public boolean canFail() {
        return false;
    }

    @Override
    public boolean propagatesNull() {
        return true;
    }

    @Override
    public Kernel newKernel(List<@Nullable Object> constants, Environment environment) {
        return equals(OF_ROW) ? MomentStates::ofRows : MomentStates::repeated;
    }

    private static Vector ofRows(Arguments arguments) {
        int fields = arguments.arity() == 2 ? PAIR_FIELDS : SINGLE_FIELDS;
        BytesVector states = allocate(arguments.count(), fields, arguments.scratch());
        double[] xs = arguments.doubles(0);
        double[] ys = arguments.doubles(arguments.arity() - 1);
        for (int row = 0; row < arguments.count(); row++) {
            set(states, row, COUNT, 1);
            for (int field = MEAN_X; field < fields; field++) {
                set(states, row, field, field == MEAN_X ? xs[row] : field == MEAN_Y ? ys[row] : 0);
            }
        }
        return states.withNulls(arguments.nulls());
    }

    private static Vector repeated(Arguments arguments) {
        BytesVector given = arguments.bytes(0);
        double[] times = arguments.doubles(1);
        BytesVector states = allocate(arguments.count(), PAIR_FIELDS, arguments.scratch());
        for (int row = 0; row < arguments.count(); row++) {
            int fields = arguments.isNull(row) ? 0 : given.length(row) / Double.BYTES;
            states.ends()[row] = states.starts()[row] + fields * Double.BYTES;
            for (int field = 0; field < fields; field++) {
                boolean isMean = field == MEAN_X || field == MEAN_Y;
                set(states, row, field, get(given, row, field) * (isMean ? 1 : times[row]));
            }
        }
        return states.withNulls(arguments.nulls());
    }
}
