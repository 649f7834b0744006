package dev.tenon.execute.join;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Pairs every probe row with every build row: a batch of probe rows is the block, and the build side is scanned once for it. */
record BlockNestedLoop(int buildSize) implements JoinIndex {
    @Override
    public boolean isUnique() {
        return buildSize <= 1;
    }

    @Override
    public Finder newFinder() {
        return new Scan();
    }

    private final class Scan implements Finder {
        private int[] block = {};
        private int blockSize;
        private int nextBuildRow;

        @Override
        public void start(Batch probe) {
            blockSize = probe.size();
            if (block.length < blockSize) {
                block = new int[blockSize];
            }
            System.arraycopy(Rows.ascending(blockSize), 0, block, 0, blockSize);
            nextBuildRow = 0;
        }

        @Override
        public boolean next(Pairs pairs, boolean @Nullable [] settled) {
            if (settled != null) {
                blockSize = Rows.keep(settled, false, block, blockSize, block);
            }
            if (blockSize == 0 || nextBuildRow == buildSize) {
                return false;
            }
            int buildRows = Math.min(buildSize - nextBuildRow, pairs.capacity() / blockSize);
            pairs.count = buildRows * blockSize;
            for (int first = 0; first < pairs.count; first += blockSize) {
                System.arraycopy(block, 0, pairs.probeRows, first, blockSize);
                Arrays.fill(pairs.buildRows, first, first + blockSize, nextBuildRow++);
            }
            return true;
        }
    }
}
