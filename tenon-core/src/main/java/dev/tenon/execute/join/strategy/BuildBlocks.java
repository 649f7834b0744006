package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import java.util.List;

/** A build side that is not in memory as a whole, cut into pieces that a thread can load one at a time. Shared by threads. */
interface BuildPieces {
    /** The pieces from {@code from} up to, and not including, {@code to}. */
    record Span(int from, int to) {}

    /** The pieces in which the block's rows may have partners. */
    Span spanFor(List<ProbeRows> block);

    BuildSide load(int piece, Reservation memory);

    /** What the join's kind owes of these rows once every block has been joined. */
    Source owedRows();
}
