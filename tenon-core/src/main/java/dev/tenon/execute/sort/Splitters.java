package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.Chunk;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Range-partitions rows at splitter keys that are sampled from the rows. Each splitter has a partition of its own,
 * which needs no sorting; so however many rows tie, every other partition is smaller than the input.
 *
 * <pre>0: before s0 | 1: equal to s0 | 2: between s0 and s1 | 3: equal to s1 | ...</pre>
 */
public record Splitters(SortKeys keys, KeyColumns splitters) implements Partitioner.Rule {
    /** Enough to keep the largest range within about half again the average. */
    private static final int SAMPLES_PER_RANGE = 32;

    /** The sample is copied twice and is not reserved, so it may take only this part of a thread's share of memory. */
    private static final int SAMPLE_SHARE_DIVISOR = 8;

    /** Splitters for about so many ranges of equal size, or for fewer if the rows are too wide for a large sample. */
    static Splitters sample(List<Chunk> chunks, SortKeys keys, int ranges, OperatorContext context) {
        long sampleBytes = Math.max(Batch.TARGET_BYTES, context.threadShare() / SAMPLE_SHARE_DIVISOR);
        int samples = Chunk.rowsWithin(chunks, sampleBytes, ranges * SAMPLES_PER_RANGE);
        double share = (double) samples / Chunk.rows(chunks);
        SplittableRandom random = new SplittableRandom(chunks.size());
        List<Batch> drawn = new ArrayList<>();
        // Starting halfway puts a single sample in the middle of rows that are nearly sorted.
        double due = 0.5;
        for (Chunk chunk : chunks) {
            context.scheduler().check();
            due += share * chunk.rows();
            int[] rows = random.ints((long) due, 0, chunk.rows()).toArray();
            if (rows.length > 0) {
                drawn.add(chunk.read()
                        .project(keys.positions())
                        .select(rows, rows.length, Scratch.HEAP)
                        .copy());
                due -= rows.length;
            }
        }
        return of(keys, choose(Batch.concatenate(keys.types(), drawn), keys, Math.min(ranges, samples + 1), context));
    }

    /** Splitters at given keys. {@code chosen} has only the key columns, and is sorted. */
    public static Splitters of(SortKeys keys, Batch chosen) {
        return new Splitters(keys, keys.alone().in(chosen, Scratch.HEAP));
    }

    /** The quantiles that cut a sample of keys into {@code ranges} ranges. */
    public static Batch choose(Batch sample, SortKeys keys, int ranges, OperatorContext context) {
        int[] order;
        try (Reservation memory = context.reserve("a sort")) {
            order = keys.alone().in(sample, Scratch.HEAP).order(memory, context.scheduler(), Parallel.SERIAL);
        }
        int[] picked = IntStream.range(1, ranges)
                .map(range -> order[(int) ((long) range * order.length / ranges)])
                .toArray();
        return sample.select(picked, picked.length, Scratch.HEAP).copy();
    }

    static boolean holdsOneKey(int partition) {
        return partition % 2 == 1;
    }

    @Override
    public int partitionCount() {
        return 2 * splitters.size() + 1;
    }

    @Override
    public int[] partitionsOf(Batch rows, Scratch scratch) {
        KeyColumns values = keys.in(rows, scratch);
        int[] partitions = scratch.ints(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            int next = splitters.search(0, splitters.size(), values, row, false);
            boolean equal = next < splitters.size() && splitters.compare(next, values, row) == 0;
            partitions[row] = 2 * next + (equal ? 1 : 0);
        }
        return partitions;
    }
}
