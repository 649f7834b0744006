package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.DeferredBuildRows;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.NumberedRows;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinInequality;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Ranges;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The build side of a range join that does not fit in memory, sorted by the first inequality's column. Each piece is
 * known by its most promising value for each inequality, so a batch of sorted probe rows meets only those near it.
 */
final class RangePieces implements BuildPieces {
    /** A few batches, so that most probe batches fall within one piece, and it is indexed once for several. */
    private static final int MAX_BATCHES_PER_PIECE = 8;

    private final BuildSideFactory buildSideFactory;
    private final NumberedRows rows;
    private final int pieceRows;
    private final int count;
    private final MatchFlags matched;
    private final List<Envelope> envelopes = new ArrayList<>();

    /** For each piece, the range of an inequality's column over the pieces up to it, and over those from it on. */
    private record Envelope(JoinInequality bound, ValueRange[] upTo, ValueRange[] from) {}

    RangePieces(BuildSideFactory buildSideFactory, NumberedRows rows, int maxPieceRows, Reservation memory) {
        this.buildSideFactory = buildSideFactory;
        this.rows = rows;
        this.pieceRows = Math.min(
                maxPieceRows, MAX_BATCHES_PER_PIECE * buildSideFactory.context().batchSize());
        this.count = Morsels.count(rows.size(), pieceRows);
        this.matched = MatchFlags.of(buildSideFactory.join().kind(), rows.size(), memory);
        for (JoinInequality bound : buildSideFactory.join().search().inequalities()) {
            envelopes.add(envelope(bound));
        }
    }

    /** The block is one batch. */
    @Override
    public Span spanFor(List<ProbeRows> block) {
        int from = 0;
        int to = count;
        for (Envelope envelope : envelopes) {
            JoinInequality bound = envelope.bound();
            ValueRange probe = Ranges.of(
                    bound.probe().type(),
                    block.get(0)
                            .batch()
                            .column(Layouts.position(
                                    bound.probe(),
                                    buildSideFactory.join().probe().columns())));
            from = Math.max(from, first(piece -> mayMeet(bound, probe, envelope.upTo()[piece])));
            to = Math.min(to, first(piece -> !mayMeet(bound, probe, envelope.from()[piece])));
        }
        return new Span(from, Math.max(from, to));
    }

    @Override
    public BuildSide load(int piece, Reservation memory) {
        Batch batch = read(piece).copy();
        memory.grow(batch.retainedBytes());
        return buildSideFactory.index(batch, matched.from(piece * pieceRows), memory, Parallel.SERIAL);
    }

    @Override
    public Source owedRows() {
        return DeferredBuildRows.of(buildSideFactory.join(), rows, matched, buildSideFactory.context());
    }

    private Batch read(int piece) {
        int first = piece * pieceRows;
        return rows.newCursor().read(first, Math.min(pieceRows, rows.size() - first), Scratch.HEAP);
    }

    private Envelope envelope(JoinInequality bound) {
        Type type = bound.build().type();
        int position =
                Layouts.position(bound.build(), buildSideFactory.join().build().columns());
        ValueRange[] upTo = new ValueRange[count];
        buildSideFactory
                .context()
                .scheduler()
                .forEach(
                        count,
                        piece -> upTo[piece] = Ranges.of(type, read(piece).column(position)));
        ValueRange[] from = upTo.clone();
        for (int piece = 1; piece < count; piece++) {
            upTo[piece] = upTo[piece].union(type, upTo[piece - 1]);
            from[count - 1 - piece] = from[count - 1 - piece].union(type, from[count - piece]);
        }
        return new Envelope(bound, upTo, from);
    }

    private static boolean mayMeet(JoinInequality bound, ValueRange probe, ValueRange build) {
        Object lesser = bound.wantsGreaterBuild() ? probe.min() : build.min();
        Object greater = bound.wantsGreaterBuild() ? build.max() : probe.max();
        return probe.mayHaveValues()
                && build.mayHaveValues()
                && (lesser == null
                        || greater == null
                        || Values.compare(bound.build().type(), lesser, greater) <= 0);
    }

    /** The first piece that passes a test which all later ones pass too; {@link #count} if there is none. */
    private int first(IntPredicate test) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
