package dev.tenon.catalog.statistics;

import static java.util.Objects.requireNonNull;

import dev.tenon.type.Type;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The value frequencies in a sample of one column, from which the table's number of distinct values is estimated.
 *
 * @param values the sampled values that are not NULL
 * @param once the distinct values that occur exactly once; likewise {@code twice}
 * @param collisions the ordered pairs of sampled rows that have the same value
 * @param coverage the fraction of the table's rows that were scanned for the sample
 * @param clustered whether equal values are stored close together, so that the unscanned rows hold other values
 */
public record ValueCounts(
        int rows,
        int values,
        int distinct,
        int once,
        int twice,
        long collisions,
        double coverage,
        boolean clustered,
        List<ColumnStatistics.Frequent> frequent) {
    /** The sample is cut into this many parts, to see whether a value stays within one. */
    private static final int PARTS = 4;
    /** Of the values that repeat in a shuffled column, three quarters or more do so across parts. */
    private static final double MAX_CLUSTERED_SPREAD = 0.4;

    static ValueCounts of(Type type, Vector vector, double coverage) {
        int rows = vector.size();
        Vector canonical = Keys.canonical(type, vector, Scratch.HEAP);
        long[] hashes = Hashing.rows(List.of(canonical), rows, Scratch.HEAP);
        int[] firstRows = firstEqualRows(hashes, rows);
        int[] counts = new int[rows];
        int[] lastRows = new int[rows];
        int values = 0;
        for (int row = 0; row < rows; row++) {
            if (!vector.isNull(row)) {
                counts[firstRows[row]]++;
                lastRows[firstRows[row]] = row;
                values++;
            }
        }
        int distinct = 0;
        int once = 0;
        int twice = 0;
        int spread = 0;
        long collisions = 0;
        List<ColumnStatistics.Frequent> frequent = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            int count = counts[row];
            distinct += count > 0 ? 1 : 0;
            once += count == 1 ? 1 : 0;
            if (count > 1) {
                twice += count == 2 ? 1 : 0;
                collisions += (long) count * (count - 1);
                spread += row * PARTS / rows == lastRows[row] * PARTS / rows ? 0 : 1;
            }
            if (count > 0 && ColumnStatistics.isFrequent(count, rows)) {
                frequent.add(new ColumnStatistics.Frequent(
                        requireNonNull(Vectors.get(type, vector, lastRows[row])), (double) count / rows));
            }
        }
        boolean clustered = spread < MAX_CLUSTERED_SPREAD * (distinct - once) || ascends(canonical);
        return new ValueCounts(
                rows,
                values,
                distinct,
                once,
                twice,
                collisions,
                Math.min(1, coverage),
                clustered && coverage < 1,
                mostCommon(frequent));
    }

    /** For each row, the first one with the same hash. */
    private static int[] firstEqualRows(long[] hashes, int rows) {
        int mask = 4 * Integer.highestOneBit(rows + 1) - 1;
        int[] table = new int[mask + 1];
        Arrays.fill(table, -1);
        int[] firstRows = new int[rows];
        for (int row = 0; row < rows; row++) {
            int slot = (int) (hashes[row] >>> Integer.SIZE) & mask;
            while (table[slot] >= 0 && hashes[table[slot]] != hashes[row]) {
                slot = (slot + 1) & mask;
            }
            table[slot] = table[slot] < 0 ? row : table[slot];
            firstRows[row] = table[slot];
        }
        return firstRows;
    }

    private static List<ColumnStatistics.Frequent> mostCommon(List<ColumnStatistics.Frequent> values) {
        return values.stream()
                .sorted(Comparator.comparingDouble(ColumnStatistics.Frequent::share)
                        .reversed())
                .limit(ColumnStatistics.MAX_FREQUENT_VALUES)
                .toList();
    }

    public double nullShare() {
        return rows == 0 ? 0 : 1 - (double) values / rows;
    }

    /**
     * The distinct values in the whole table, by the estimator of Chao and Lin for sampling without replacement. It looks
     * only at rare values, so a few frequent ones do not mislead it.
     */
    public double distinctIn(double tableRows) {
        double sampled = sampledShare(tableRows);
        double unseen =
                once == 0 || sampled >= 1 ? 0 : (double) once * once / (2.0 * twice + once * sampled / (1 - sampled));
        return Math.max(1, (distinct + unseen) / represented());
    }

    /**
     * How many rows share the value of a random row, over the mean number of rows for a value. It is 1 for values that
     * are evenly frequent, and tells how much larger than that a self-join is.
     */
    public double skewIn(double tableRows) {
        double partners = 1 + (double) collisions / (Math.max(1, values) * Math.min(1, sampledShare(tableRows)));
        return values == 0 ? 1 : Math.max(1, partners * distinctIn(tableRows) / (tableRows * (1 - nullShare())));
    }

    /** The fraction of the table whose values the sample can have. */
    private double represented() {
        return clustered ? coverage : 1;
    }

    private double sampledShare(double tableRows) {
        return rows / Math.max(1, tableRows * represented());
    }

    /** Whether every value of the first part is below every value of the last, as with ids and arrival times. */
    private static boolean ascends(Vector vector) {
        if (!(vector instanceof LongVector longs) || vector.size() < PARTS) {
            return false;
        }
        int size = vector.size();
        long[] values = longs.values();
        long highestEarly = IntStream.range(0, size / PARTS)
                .filter(row -> !vector.isNull(row))
                .mapToLong(row -> values[row])
                .max()
                .orElse(Long.MAX_VALUE);
        return IntStream.range(size - size / PARTS, size)
                .allMatch(row -> vector.isNull(row) || values[row] > highestEarly);
    }
}
