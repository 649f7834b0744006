package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import java.util.List;

/**
 * A build side that is not in memory as a whole, divided into blocks that a thread loads and indexes one at a time. Shared by
 * threads.
 */
interface BuildBlocks {
    /** The build blocks from {@code from}, inclusive, to {@code to}, exclusive. */
    record Span(int from, int to) {}

    /** The build blocks in which the probe block's rows may have matches. */
    Span spanFor(List<ProbeRows> probeBlock);

    /** The last block of the span, up to this one, that may hold a match; or else one before the span. */
    default int lastCandidate(int block, Span span, List<ProbeRows> probeBlock) {
        return block;
    }

    BuildSide load(int block, Reservation memory);

    /** The build rows that a right, full, right semi or right anti join emits after all probing. */
    Source deferredRows();
}
