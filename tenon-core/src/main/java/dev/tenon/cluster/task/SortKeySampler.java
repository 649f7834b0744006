package dev.tenon.cluster.task;

import dev.tenon.execute.sort.SortKeys;
import dev.tenon.expression.Column;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.spill.BatchCodec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Samples the sort keys of evenly spaced rows, for range partitioning. When the sample is full, it drops every other
 * row and doubles the stride.
 */
public final class SortKeySampler {
    private static final int MAX_ROWS = 1024;

    /** Any value is a valid range boundary, so long strings are sampled by a prefix of this length. */
    private static final int MAX_STRING_BYTES = 256;

    private final SortKeys keys;
    private final long maxBytes;
    private final List<Batch> sampled = new ArrayList<>();
    private int sampledRows;
    private long sampledBytes;
    private long stride = 1;
    private long untilNext;

    SortKeySampler(List<SortKey> order, List<Column> layout, long maxBytes) {
        this.keys = SortKeys.of(order, layout);
        this.maxBytes = maxBytes;
    }

    void add(Batch batch) {
        if (keys.keys().isEmpty()) {
            return;
        }
        Batch sortKeys = batch.project(keys.positions());
        addSample(Batch.of(batch.size(), Lists.map(sortKeys.columns(), SortKeySampler::truncated)), untilNext, stride);
        untilNext = Math.floorMod(untilNext - batch.size(), stride);
        while (sampledRows > MAX_ROWS || (sampledBytes > maxBytes && sampledRows > 1)) {
            Batch all = Batch.concatenate(keys.types(), sampled);
            sampled.clear();
            sampledRows = 0;
            sampledBytes = 0;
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
            sampledBytes +=
                    picked.columns().stream().mapToLong(Vector::stringBytes).sum();
        }
    }

    private static Vector truncated(Vector column) {
        if (!Vectors.isVariableWidth(column)) {
            return column;
        }
        BytesVector strings = BytesVector.of(column, Scratch.HEAP);
        int[] ends = new int[strings.size()];
        Arrays.setAll(ends, row -> strings.starts()[row] + Math.min(strings.length(row), MAX_STRING_BYTES));
        return new BytesVector(strings.size(), strings.data(), strings.starts(), ends, strings.nulls());
    }

    /** A copy of one row in every {@code step}. */
    public static Batch every(long step, long first, Batch rows) {
        int[] picked = LongStream.iterate(first, row -> row < rows.size(), row -> row + step)
                .mapToInt(Math::toIntExact)
                .toArray();
        return rows.select(picked, picked.length, Scratch.HEAP).copy();
    }
}
