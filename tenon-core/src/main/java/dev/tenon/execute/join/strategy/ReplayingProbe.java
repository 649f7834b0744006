package dev.tenon.execute.join.strategy;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A probe operator that can detach in the middle of an input batch, which a join with many matches per row could never finish. It
 * keeps a spillable copy of the batch, and later {@link ReplayPosition}s it on the reloaded build side.
 */
final class ReplayingProbe implements Operator {
    /** The copy is made in one piece, so a batch of very wide rows, which splits into more slices than this, is not copied. */
    private static final int MAX_SLICES = 8;

    private final Supplier<Operator> probes;
    private final ReplayPosition replay = new ReplayPosition();
    private @Nullable Operator probe;
    private @Nullable Batch input;
    private @Nullable Chunk detachedInput;

    ReplayingProbe(Supplier<Operator> probes) {
        this.probes = probes;
        this.probe = probes.get();
    }

    @Override
    public void accept(Batch batch) {
        input = batch;
        replay.startBlock();
        if (probe != null) {
            probe.accept(input);
        }
    }

    @Override
    public @Nullable Batch next() {
        if (detachedInput != null) {
            input = detachedInput.take();
            detachedInput = null;
        }
        if (input == null) {
            return null;
        }
        if (probe == null) {
            probe = probes.get();
            probe.accept(input);
            replay.rewind();
        }
        Batch output = probe.next();
        if (output == null) {
            input = null;
            return null;
        }
        return replay.unseen(output);
    }

    @Override
    public boolean detach(ChunkStore store) {
        if (input != null
                && StreamSupport.stream(BatchSplitter.split(input).spliterator(), false)
                                .count()
                        > MAX_SLICES) {
            return false;
        }
        if (input != null) {
            detachedInput = store.add(input.copy());
            input = null;
        }
        close();
        return true;
    }

    @Override
    public void close() {
        if (probe != null) {
            probe.close();
            probe = null;
        }
    }
}
