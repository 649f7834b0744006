package dev.tenon.advice.trial;

import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * An order-independent checksum of a query result, in constant memory. Floating-point columns are not hashed, since
 * their last digits depend on the plan. Each is summed instead, weighted by the hash of the rest of the row, and
 * compared with a tolerance.
 */
public final class ResultChecksum implements Consumer<Batch> {
    private static final double DOUBLE_TOLERANCE = 1e-10;
    private static final double FLOAT_TOLERANCE = 1e-6;

    private final List<Type> types;
    private final Scratch scratch = new Scratch();
    private final double[] sums;
    private final double[] magnitudes;
    private long rows;
    private long hash;

    public ResultChecksum(List<Type> types) {
        this.types = types;
        this.sums = new double[types.size()];
        this.magnitudes = new double[types.size()];
    }

    public long rows() {
        return rows;
    }

    @Override
    public void accept(Batch batch) {
        scratch.reset();
        List<Vector> exact = IntStream.range(0, types.size())
                .filter(column -> !types.get(column).isFloatingPoint())
                .mapToObj(column -> Keys.canonical(types.get(column), batch.column(column), scratch))
                .toList();
        long[] hashes = exact.isEmpty() ? new long[batch.size()] : Hashing.rows(exact, batch.size(), scratch);
        for (int row = 0; row < batch.size(); row++) {
            hash += Hashing.mix(hashes[row]);
        }
        for (int column = 0; column < types.size(); column++) {
            if (types.get(column).isFloatingPoint()) {
                addInexact(column, (DoubleVector) batch.column(column), hashes);
            }
        }
        rows += batch.size();
    }

    public boolean matches(ResultChecksum other) {
        return rows == other.rows
                && hash == other.hash
                && types.equals(other.types)
                && IntStream.range(0, types.size()).allMatch(column -> isClose(column, other));
    }

    private boolean isClose(int column, ResultChecksum other) {
        double tolerance = types.get(column).equals(Type.FLOAT) ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
        return Double.compare(sums[column], other.sums[column]) == 0
                || Math.abs(sums[column] - other.sums[column]) <= tolerance * magnitudes[column];
    }

    private void addInexact(int column, DoubleVector vector, long[] hashes) {
        for (int row = 0; row < vector.size(); row++) {
            double value = vector.values()[row];
            long mixed = Hashing.mix(hashes[row] + column + 1);
            if (vector.isNull(row)) {
                hash += mixed;
            } else if (Double.isFinite(value)) {
                sums[column] += value * (1 + (mixed >>> 11) * 0x1p-53);
                magnitudes[column] += Math.abs(value);
            } else {
                hash += Hashing.mix(mixed + Double.doubleToLongBits(value));
            }
        }
    }
}
