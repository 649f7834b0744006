package dev.tenon.execute.join.range;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import org.jspecify.annotations.Nullable;

/** Base of the finders that pair each probe row with the few nodes of a tree that cover its span. */
abstract class CoveringNodes implements JoinIndex.Finder {
    static final SortedGroups.Spans NO_SPANS = new SortedGroups.Spans(new int[0], new int[0], new int[0]);

    private final Scratch scratch = new Scratch();
    private final int[] nodes;
    private int rows;
    private int nextRow;
    private int found;
    private int given;

    CoveringNodes(int maxNodes) {
        this.nodes = new int[maxNodes];
    }

    abstract void findSpans(Batch probe, Scratch batchScratch);

    /** Lists the nodes of a probe row, and counts them. */
    abstract int cover(int row, int[] covering);

    @Override
    public final void start(Batch probe) {
        scratch.reset();
        findSpans(probe, scratch);
        rows = probe.size();
        nextRow = 0;
        given = found;
    }

    @Override
    public final boolean next(Pairs pairs, boolean @Nullable [] settled) {
        int count = 0;
        while (count < pairs.capacity() && (given < found || nextRow < rows)) {
            if (given == found) {
                found = cover(nextRow++, nodes);
                given = 0;
            }
            for (; given < found && count < pairs.capacity(); count++) {
                pairs.probeRows[count] = nextRow - 1;
                pairs.buildRows[count] = nodes[given++];
            }
        }
        pairs.count = count;
        return count > 0;
    }
}
