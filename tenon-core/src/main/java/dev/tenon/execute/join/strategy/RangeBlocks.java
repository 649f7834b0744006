package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSide;
import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.DeferredBuildRows;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.RandomAccessRows;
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
 * The build side of a range join that does not fit in memory, sorted by the first inequality's column. The minimum and maximum
 * of each inequality's column are kept by block, so a batch of sorted probe rows is joined only with the blocks that can match.
 */
final class RangeBlocks implements BuildBlocks {
    /** A few batches, so that most probe batches fall within one block, which is then indexed once for several of them. */
    private static final int MAX_BATCHES_PER_BLOCK = 8;

    private final BuildSideFactory buildSideFactory;
    private final RandomAccessRows rows;
    private final int blockRows;
    private final int count;
    private final MatchFlags matched;
    private final List<Envelope> envelopes = new ArrayList<>();

    /** For each block, the range of an inequality's column in it, over the blocks up to it, and over those from it on. */
    private record Envelope(JoinInequality bound, ValueRange[] within, ValueRange[] upTo, ValueRange[] from) {}

    RangeBlocks(BuildSideFactory buildSideFactory, RandomAccessRows rows, int maxBlockRows, Reservation memory) {
        this.buildSideFactory = buildSideFactory;
        this.rows = rows;
        this.blockRows = Math.min(
                maxBlockRows, MAX_BATCHES_PER_BLOCK * buildSideFactory.context().batchSize());
        this.count = Morsels.count(rows.size(), blockRows);
        this.matched = MatchFlags.of(buildSideFactory.join().kind(), rows.size(), memory);
        for (JoinInequality bound : buildSideFactory.join().search().inequalities()) {
            envelopes.add(envelope(bound));
        }
    }

    /** The probe block is one batch. */
    @Override
    public Span spanFor(List<ProbeRows> probeBlock) {
        int from = 0;
        int to = count;
        for (Envelope envelope : envelopes) {
            JoinInequality bound = envelope.bound();
            ValueRange probe = probeRange(bound, probeBlock);
            from = Math.max(from, first(block -> mayMatch(bound, probe, envelope.upTo()[block])));
            to = Math.min(to, first(block -> !mayMatch(bound, probe, envelope.from()[block])));
        }
        return new Span(from, Math.max(from, to));
    }

    /** One long interval makes every later span reach back to its block, past blocks without a match. */
    @Override
    public int lastCandidate(int block, Span span, List<ProbeRows> probeBlock) {
        int candidate = block;
        for (Envelope envelope : envelopes) {
            ValueRange probe = probeRange(envelope.bound(), probeBlock);
            while (candidate >= span.from() && !mayMatch(envelope.bound(), probe, envelope.within()[candidate])) {
                candidate--;
            }
        }
        return candidate;
    }

    @Override
    public BuildSide load(int block, Reservation memory) {
        Batch batch = read(block).copy();
        memory.grow(batch.retainedBytes());
        return buildSideFactory.index(batch, matched.from(block * blockRows), memory, Parallel.SERIAL);
    }

    @Override
    public Source deferredRows() {
        return DeferredBuildRows.of(buildSideFactory.join(), rows, matched, buildSideFactory.context());
    }

    private ValueRange probeRange(JoinInequality bound, List<ProbeRows> probeBlock) {
        int position =
                Layouts.position(bound.probe(), buildSideFactory.join().probe().columns());
        return Ranges.of(bound.probe().type(), probeBlock.get(0).batch().column(position));
    }

    private Batch read(int block) {
        int first = block * blockRows;
        return rows.newCursor().read(first, Math.min(blockRows, rows.size() - first), Scratch.HEAP);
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
                        block -> upTo[block] = Ranges.of(type, read(block).column(position)));
        ValueRange[] within = upTo.clone();
        ValueRange[] from = upTo.clone();
        for (int block = 1; block < count; block++) {
            upTo[block] = upTo[block].union(type, upTo[block - 1]);
            from[count - 1 - block] = from[count - 1 - block].union(type, from[count - block]);
        }
        return new Envelope(bound, within, upTo, from);
    }

    private static boolean mayMatch(JoinInequality bound, ValueRange probe, ValueRange build) {
        Object lesser = bound.wantsGreaterBuild() ? probe.min() : build.min();
        Object greater = bound.wantsGreaterBuild() ? build.max() : probe.max();
        return probe.mayHaveValues()
                && build.mayHaveValues()
                && (lesser == null
                        || greater == null
                        || Values.compare(bound.build().type(), lesser, greater) <= 0);
    }

    /** Binary search for the first block that passes a test which all later ones pass too; {@link #count} if there is none. */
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
