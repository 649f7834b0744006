package dev.tenon.catalog;

import static java.util.Objects.requireNonNull;

import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A few thousand rows of a table, drawn at random from splits that are spread over it; all the rows of a small table.
 * Columns are read when first asked for, always at the same rows, and kept. Thread-safe.
 */
public final class TableSample {
    /** Enough to tell a share of 1% to within a sixth of itself. */
    private static final int ROWS = 4096;
    /** Each split costs a pass over its pages. */
    private static final int MAX_SPLITS = 4;

    private static final int WINDOW_ROWS = 8192;

    private final TableSource source;
    private final Map<Integer, Vector> columns = new HashMap<>();
    private int size = -1;

    public TableSample(TableSource source) {
        this.source = source;
    }

    /** The sampled rows of the given fields. */
    public synchronized Batch read(List<Integer> fields) {
        List<Integer> missing = fields.stream().distinct().filter(field -> !columns.containsKey(field)).toList();
        if (!missing.isEmpty() || size < 0) {
            load(missing);
        }
        return Batch.of(size, fields.stream().map(field -> requireNonNull(columns.get(field))).toList());
    }

    private void load(List<Integer> fields) {
        List<Split> splits = spread(source.splits());
        double share = (double) ROWS / Math.max(1, splits.stream().mapToLong(Split::rowCount).sum());
        List<VectorBuilder> builders =
                fields.stream().map(field -> VectorBuilder.of(source.fields().get(field).type(), 0)).toList();
        SplittableRandom random = new SplittableRandom(0);
        int sampled = 0;
        // A sample does not grow with the data, so it stands outside the database's budget.
        Reservation buffers = new MemoryBudget(Long.MAX_VALUE).openAccount().reserve("a sample");
        try (TableReader reader = source.newReader(fields, buffers)) {
            for (Split split : splits) {
                reader.open(split);
                sampled += draw(reader, share, random, builders);
            }
        }
        size = sampled;
        for (int column = 0; column < fields.size(); column++) {
            columns.put(fields.get(column), builders.get(column).build());
        }
    }

    private static int draw(TableReader reader, double share, SplittableRandom random, List<VectorBuilder> builders) {
        Scratch scratch = new Scratch();
        int drawn = 0;
        for (int window = reader.advance(WINDOW_ROWS); window > 0; window = reader.advance(WINDOW_ROWS)) {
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
        }
        return drawn;
    }

    private static List<Split> spread(List<? extends Split> splits) {
        int count = Math.min(MAX_SPLITS, splits.size());
        return IntStream.range(0, count)
                .<Split>mapToObj(index -> splits.get((int) ((2L * index + 1) * splits.size() / (2L * count))))
                .toList();
    }
}
