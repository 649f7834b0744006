package dev.tenon.catalog.statistics;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Expression;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Some thousand rows of a table, drawn at random from splits that are spread over it; all the rows of a small table.
 * Columns are read when first asked for, always at the same rows, and kept, as is what was worked out from them.
 * Thread-safe.
 */
public final class TableSample {
    /** Enough to see some sixty repeats in a column of two million values, and so to count those to within an eighth. */
    private static final int ROWS = 16_384;
    /** Each split costs a pass over its pages. */
    private static final int MAX_SPLITS = 4;
    /** A compressed text file is one split, however long. */
    private static final int MAX_ROWS_PER_SPLIT = 1 << 17;

    private static final int WINDOW_ROWS = 8192;
    /** Many more filters than one workload repeats. */
    private static final int MAX_REMEMBERED_FILTERS = 256;

    private final TableSource source;
    private final Map<Integer, Vector> columns = new HashMap<>();
    private final Map<Integer, ValueCounts> counts = new HashMap<>();
    private final Map<Expression, Optional<BitSet>> passing = new HashMap<>();
    private final Map<Integer, ColumnStatistics> analyzed = new HashMap<>();
    private final Map<List<Integer>, Boolean> keys = new HashMap<>();
    private int size = -1;
    private boolean holdsAllRows;
    private long rowsSeen;

    public TableSample(TableSource source) {
        this.source = source;
    }

    /** Of rows that are yet to be computed. It holds none, and takes all values to differ. */
    public static TableSample ofUnknownRows(TableSource source) {
        TableSample sample = new TableSample(source);
        sample.size = 0;
        for (int field = 0; field < source.fields().size(); field++) {
            sample.columns.put(
                    field,
                    VectorBuilder.of(source.fields().get(field).type(), 0).build());
            sample.record(field, new ColumnStatistics((double) source.rowCount(), 0, List.of(), false, false));
        }
        return sample;
    }

    /** The sampled rows of the given fields, in the table's order. */
    public synchronized Batch read(List<Integer> fields) {
        List<Integer> missing = fields.stream()
                .distinct()
                .filter(field -> !columns.containsKey(field))
                .toList();
        if (!missing.isEmpty() || size < 0) {
            load(missing);
        }
        return Batch.of(
                size,
                fields.stream().map(field -> requireNonNull(columns.get(field))).toList());
    }

    /** How often the values of a field repeat. */
    public synchronized ValueCounts counts(int field) {
        return counts.computeIfAbsent(field, unused -> {
            Vector values = read(List.of(field)).column(0);
            return ValueCounts.of(
                    source.fields().get(field).type(), values, (double) rowsSeen / Math.max(1, source.rowCount()));
        });
    }

    /** What ANALYZE counted or, failing that, what the sample suggests. */
    public synchronized ColumnStatistics statistics(int field) {
        ColumnStatistics counted = analyzed.get(field);
        if (counted != null) {
            return counted;
        }
        ValueCounts seen = counts(field);
        double distinct = holdsAllRows ? seen.distinct() : seen.distinctIn((double) source.rowCount());
        // Of a clustered column the sample knows a few stretches, whose values it takes for common.
        return new ColumnStatistics(
                distinct,
                seen.nullShare(),
                seen.clustered() ? List.of() : seen.frequent(),
                holdsAllRows,
                isUnique(List.of(field)));
    }

    /** Keeps what ANALYZE counted. */
    public synchronized void record(int field, ColumnStatistics statistics) {
        analyzed.put(field, statistics);
    }

    /** Whether it is certain that no two rows of the table agree in all these fields. */
    public synchronized boolean isUnique(List<Integer> fields) {
        if (fields.stream().map(analyzed::get).anyMatch(counted -> counted != null && counted.unique())) {
            return true;
        }
        return source.rowCount() <= ROWS && keys.computeIfAbsent(fields, this::provesUnique);
    }

    /** The sampled rows that meet a condition, which {@code measure} gives, if it can, the first time that it is asked for. */
    public synchronized Optional<BitSet> passing(Expression condition, Supplier<Optional<BitSet>> measure) {
        if (passing.size() > MAX_REMEMBERED_FILTERS) {
            passing.clear();
        }
        return passing.computeIfAbsent(condition, unused -> measure.get());
    }

    /** Rows whose hashes differ are different. */
    private boolean provesUnique(List<Integer> fields) {
        Batch rows = read(fields);
        List<Vector> values = IntStream.range(0, fields.size())
                .mapToObj(key ->
                        Keys.canonical(source.fields().get(fields.get(key)).type(), rows.column(key), Scratch.HEAP))
                .toList();
        long[] hashes = Hashing.rows(values, size, Scratch.HEAP);
        Arrays.sort(hashes);
        return holdsAllRows && IntStream.range(1, size).allMatch(row -> hashes[row] != hashes[row - 1]);
    }

    private void load(List<Integer> fields) {
        List<Split> splits = spread(source.splits());
        long candidates = splits.stream()
                .mapToLong(split -> Math.min(split.rowCount(), MAX_ROWS_PER_SPLIT))
                .sum();
        double share = (double) ROWS / Math.max(1, candidates);
        List<VectorBuilder> builders = fields.stream()
                .map(field -> VectorBuilder.of(source.fields().get(field).type(), 0))
                .toList();
        Draw draw = new Draw(share, builders);
        holdsAllRows = share >= 1 && splits.size() == source.splits().size();
        // A sample does not grow with the data, so it stands outside the database's budget.
        Reservation buffers = new MemoryBudget(Long.MAX_VALUE).openAccount().reserve("a sample");
        try (TableReader reader = source.newReader(fields, buffers)) {
            for (Split split : splits) {
                reader.open(split);
                holdsAllRows &= draw.from(reader);
            }
        }
        size = draw.drawn;
        rowsSeen = draw.seen;
        for (int column = 0; column < fields.size(); column++) {
            columns.put(fields.get(column), builders.get(column).build());
        }
    }

    /** A table of many small splits gives more of them, since together they cost no more. */
    private static List<Split> spread(List<? extends Split> splits) {
        long rows = splits.stream().mapToLong(Split::rowCount).sum();
        int count =
                rows <= ROWS ? Math.min(splits.size(), MAX_SPLITS * MAX_SPLITS) : Math.min(splits.size(), MAX_SPLITS);
        return IntStream.range(0, count)
                .<Split>mapToObj(index -> splits.get((int) ((2L * index + 1) * splits.size() / (2L * count))))
                .toList();
    }

    /** Takes each row with the same chance. The seed is fixed, so every pass takes the same rows. */
    private static final class Draw {
        private final SplittableRandom random = new SplittableRandom(0);
        private final Scratch scratch = new Scratch();
        private final double share;
        private final List<VectorBuilder> builders;
        int drawn;
        long seen;

        Draw(double share, List<VectorBuilder> builders) {
            this.share = share;
            this.builders = builders;
        }

        /** Returns whether it came to the end of the split. */
        boolean from(TableReader reader) {
            long end = seen + MAX_ROWS_PER_SPLIT;
            // A split's row count may be too low an estimate; the sample must still fit in one batch.
            while (seen < end && drawn + WINDOW_ROWS <= Rows.MAX_BATCH_SIZE) {
                int window = reader.advance((int) Math.min(WINDOW_ROWS, end - seen));
                if (window == 0) {
                    return true;
                }
                fromWindow(reader, window);
            }
            return false;
        }

        private void fromWindow(TableReader reader, int window) {
            scratch.reset();
            int[] rows = scratch.ints(window);
            int count = 0;
            for (int row = 0; row < window; row++) {
                rows[count] = row;
                count += random.nextDouble() < share ? 1 : 0;
            }
            for (int column = 0; count > 0 && column < builders.size(); column++) {
                builders.get(column).append(reader.read(column, rows, count, scratch));
            }
            drawn += count;
            seen += window;
        }
    }
}
