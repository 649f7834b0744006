package dev.tenon.execute.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.io.TemporaryFile;
import dev.tenon.io.TemporaryFiles;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.spill.ChunkStore;
import dev.tenon.spill.SpillFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StreamingAggregationTest {
    private static final TemporaryFiles NO_FILES = new TemporaryFiles() {
        @Override
        public TemporaryFile create() throws IOException {
            throw new IOException("Nothing should spill");
        }

        @Override
        public String location() {
            return "nowhere";
        }
    };

    /** Descending batches never overlap, and each would be remembered as a run, in memory that is not reserved. */
    @Test
    void givesUpOnVeryManyShortRunsAndLosesNoGroup() {
        try (MemoryAccount memory = new MemoryBudget(1 << 20).openAccount()) {
            ChunkStore store =
                    new ChunkStore(memory.reserve("a test"), new SpillFile(NO_FILES), 1 << 20, (rows, bytes) -> {});
            StreamingAggregation streaming = new StreamingAggregation(new AggregateLayout(List.of()), store);
            List<Long> hashed = new ArrayList<>();
            StreamingAggregation.Writer writer =
                    streaming.newWriter(groups -> hashed.add(((LongVector) groups.column(0)).values()[0]));

            List<Long> taken = new ArrayList<>();
            for (long key = 10_000; key > 0; key--) {
                if (writer.add(new LongVector(1, new long[] {key}, null), Batch.of(1, List.of()))) {
                    taken.add(key);
                }
            }

            assertThat(streaming.isInOrder()).isFalse();
            assertThat(hashed).hasSizeBetween(1000, 5000).isEqualTo(taken);
        }
    }
}
