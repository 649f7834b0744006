package dev.tenon.execute.pipeline;

import dev.tenon.vector.Batch;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads batches that are already in memory and no larger than a batch may be. */
public final class BatchSource implements Source {
    private static final int BATCHES_PER_MORSEL = 16;

    private final Supplier<List<Batch>> supplier;
    private List<Batch> batches = List.of();

    public BatchSource(Supplier<List<Batch>> supplier) {
        this.supplier = supplier;
    }

    @Override
    public int morselCount() {
        batches = supplier.get();
        return Morsels.count(batches.size(), BATCHES_PER_MORSEL);
    }

    @Override
    public Reader newReader() {
        return new Reader() {
            private int next;
            private int end;

            @Override
            public void open(int morsel) {
                next = morsel * BATCHES_PER_MORSEL;
                end = Math.min(batches.size(), next + BATCHES_PER_MORSEL);
            }

            @Override
            public @Nullable Batch next() {
                return next < end ? batches.get(next++) : null;
            }
        };
    }
}
