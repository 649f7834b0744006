package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.Sink;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;

/** One thread's input to a top-N. It drops the rows that the {@link TopNBound} rules out, and buffers the others. */
final class TopNFilter implements Sink.Writer {
    private final TopNBuffer buffer;
    private final TopNBound bound;
    private final int[] keyPositions;
    private final int wanted;
    private final Scratch scratch = new Scratch();

    TopNFilter(TopNBuffer buffer, TopNBound bound, SortKeys keys, int wanted) {
        this.buffer = buffer;
        this.bound = bound;
        this.keyPositions = keys.positions();
        this.wanted = wanted;
    }

    @Override
    public void accept(int morsel, Batch batch) {
        scratch.reset();
        long[] words = bound.leadingWords(batch.column(keyPositions[0]), scratch);
        int[] near = scratch.ints(batch.size());
        int count = TopNBound.selectUpTo(bound.leadingWord(), words, batch.size(), near);
        if (count > wanted) {
            // Input that arrives worst row first always beats the bound. But then a batch ends with its best N rows.
            count = TopNBound.selectUpTo(greatestWord(words, near, count - wanted, count), words, batch.size(), near);
        }
        if (count == 0) {
            return;
        }
        Batch candidates = batch.select(near, count, scratch);
        int[] better = scratch.ints(count);
        count = bound.selectExactly(candidates.project(keyPositions).columns(), better, scratch);
        if (count > 0) {
            buffer.add(candidates.select(better, count, scratch).copy());
        }
    }

    @Override
    public void endMorsel(int morsel) {
        buffer.pruneIfSmall();
    }

    @Override
    public void finish() {
        buffer.flush();
    }

    private static long greatestWord(long[] words, int[] rows, int from, int to) {
        long greatest = Long.MIN_VALUE;
        for (int index = from; index < to; index++) {
            greatest = Math.max(greatest, words[rows[index]] ^ Long.MIN_VALUE);
        }
        return greatest ^ Long.MIN_VALUE;
    }
}
