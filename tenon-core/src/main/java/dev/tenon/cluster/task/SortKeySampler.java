package dev.tenon.cluster.task;

import dev.tenon.execute.sort.SortKeys;
import dev.tenon.expression.Column;
import dev.tenon.plan.SortKey;
import dev.tenon.spill.BatchCodec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Samples the sort keys of evenly spaced rows, for range partitioning. When the sample is full, it drops every other
 * row and doubles the stride.
 */
public final class SortKeySampler {
    private static final int MAX_ROWS = 1024;

    private final SortKeys keys;
    private final List<Batch> sampled = new ArrayList<>();
    private int sampledRows;
    private long stride = 1;
    private long untilNext;

    SortKeySampler(List<SortKey> order, List<Column> layout) {
        keys = SortKeys.of(order, layout);
    }

    void add(Batch batch) {
        if (keys.keys().isEmpty()) {
            return;
        }
        addSample(batch.project(keys.positions()), untilNext, stride);
        untilNext = Math.floorMod(untilNext - batch.size(), stride);
        while (sampledRows > MAX_ROWS) {
            Batch all = Batch.concatenate(keys.types(), sampled);
            sampled.clear();
            sampledRows = 0;
            addSample(all, 0, 2);
            stride *= 2;
        }
    }

    TaskReport.Sample sample() {
        BatchCodec codec = new BatchCodec();
        return new TaskReport.Sample(sampled.stream().map(codec::encode).toList(), stride);
    }

    private void addSample(Batch rows, long first, long step) {
        Batch picked = every(step, first, rows);
        if (picked.size() > 0) {
            sampled.add(picked);
            sampledRows += picked.size();
        }
    }

    /** A copy of one row in every {@code step}. */
    public static Batch every(long step, long first, Batch rows) {
        int[] picked = LongStream.iterate(first, row -> row < rows.size(), row -> row + step)
                .mapToInt(Math::toIntExact)
                .toArray();
        return rows.select(picked, picked.length, Scratch.HEAP).copy();
    }
}
