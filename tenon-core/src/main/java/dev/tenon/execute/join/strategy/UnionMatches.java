package dev.tenon.execute.join.strategy;

import dev.tenon.execute.join.probe.BuildSideFactory;
import dev.tenon.execute.join.probe.DeferredBuildRows;
import dev.tenon.execute.join.probe.MatchFlags;
import dev.tenon.execute.join.probe.ProbeRows;
import dev.tenon.execute.join.probe.Prober;
import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.RangeReader;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.spill.Chunk;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** Applies the kind of a {@link UnionJoin} to the outputs of its {@link SearchJoin}s, by flagging the rows that they name. */
final class UnionMatches {
    /** The two flags of a probe row, in the bits that {@link #flag} gives it. */
    private static final int MATCHED = 1;

    private static final int UNKNOWN = 2;
    private static final int BITS_PER_ROW = 2;
    private static final int ROWS_PER_WORD = Long.SIZE / BITS_PER_ROW;

    private final BuildSideFactory whole;
    private final JoinKind kind;
    private final RandomAccessRows build;
    private final RandomAccessRows probe;
    private final MatchFlags buildFlags;
    private final AtomicLongArray probeFlags;

    UnionMatches(BuildSideFactory whole, List<Chunk> build, List<Chunk> probe, Reservation memory) {
        this.whole = whole;
        this.kind = whole.join().kind();
        this.build = new ChunkedRows(build, whole.types());
        this.probe = whole.probeRows(probe);
        this.buildFlags = MatchFlags.of(kind, this.build.size(), memory);
        int words = words(kind, probe);
        memory.grow((long) Long.BYTES * words);
        this.probeFlags = new AtomicLongArray(words);
    }

    static long bytesFor(PhysicalJoin join, List<Chunk> build, List<Chunk> probe) {
        return (join.kind().defersRightRows() ? Chunk.rows(build) : 0) + (long) Long.BYTES * words(join.kind(), probe);
    }

    /** The pairs among the output of the joins. */
    Source recordedFrom(Source joins) {
        return new Source() {
            @Override
            public int morselCount() {
                return joins.morselCount();
            }

            @Override
            public Reader newReader() {
                return new Recorder(joins.newReader());
            }
        };
    }

    /** The rows of either side that the kind outputs for having a match, or none. */
    Source remainingRows() {
        return new ConcatenatedSource(List.of(
                flagsProbeRows(kind) ? new FinishedProbeRows() : Source.NONE,
                DeferredBuildRows.of(whole.join(), build, buildFlags, whole.context())));
    }

    private static boolean flagsProbeRows(JoinKind kind) {
        return kind.keepsUnmatchedLeft() || kind == JoinKind.LEFT_SEMI;
    }

    private static int words(JoinKind kind, List<Chunk> probe) {
        return flagsProbeRows(kind) ? (int) (Chunk.rows(probe) / ROWS_PER_WORD + 1) : 0;
    }

    private Batch record(Batch rows) {
        if (kind == JoinKind.MARK) {
            long[] numbers = numbers(rows, 0);
            LongVector marks = (LongVector) rows.column(1);
            for (int i = 0; i < rows.size(); i++) {
                flag((int) numbers[i], marks.isNull(i) ? UNKNOWN : (int) marks.values()[i] * MATCHED);
            }
            return Batch.EMPTY;
        }
        if (flagsProbeRows(kind)) {
            long[] numbers = numbers(rows, 0);
            for (int i = 0; i < rows.size(); i++) {
                if (flag((int) numbers[i], MATCHED) && kind == JoinKind.SINGLE) {
                    throw Prober.secondMatch();
                }
            }
        }
        if (kind.defersRightRows()) {
            long[] numbers = numbers(rows, kind.outputsLeft() ? 1 : 0);
            for (int i = 0; i < rows.size(); i++) {
                buildFlags.flags()[(int) numbers[i]] = true;
            }
        }
        return kind.outputsPairs() ? rows.project(Rows.range(2, rows.columnCount() - 2, Scratch.HEAP)) : Batch.EMPTY;
    }

    /** Returns whether the row had the flag already. */
    private boolean flag(int row, int flag) {
        long bit = (long) flag << (row % ROWS_PER_WORD * BITS_PER_ROW);
        int word = row / ROWS_PER_WORD;
        return (probeFlags.get(word) & bit) == bit
                || (probeFlags.getAndAccumulate(word, bit, (flags, more) -> flags | more) & bit) != 0;
    }

    private boolean has(int row, int flag) {
        return ((probeFlags.get(row / ROWS_PER_WORD) >>> (row % ROWS_PER_WORD * BITS_PER_ROW)) & flag) != 0;
    }

    private static long[] numbers(Batch rows, int column) {
        return ((LongVector) rows.column(column)).values();
    }

    private final class Recorder implements Source.Reader {
        private final Source.Reader joins;

        Recorder(Source.Reader joins) {
            this.joins = joins;
        }

        @Override
        public void open(int morsel) {
            joins.open(morsel);
        }

        @Override
        public @Nullable Batch next() {
            Batch rows = joins.next();
            return rows == null || rows.size() == 0 ? rows : record(rows);
        }

        @Override
        public void detach() {
            joins.detach();
        }

        @Override
        public void close() {
            joins.close();
        }
    }

    private final class FinishedProbeRows implements Source {
        @Override
        public int morselCount() {
            return Morsels.count(probe.size(), Morsels.ROWS);
        }

        @Override
        public Reader newReader() {
            RandomAccessRows.Cursor cursor = probe.newCursor();
            Prober prober = Prober.of(whole.join(), whole.context());
            return new RangeReader(whole.context().batchSize()) {
                @Override
                public void open(int morsel) {
                    setMorsel(morsel, probe.size());
                }

                @Override
                protected int lengthAt(int first, int most) {
                    return cursor.contiguousRows(first, most);
                }

                @Override
                protected Batch read(int first, int count, Scratch outputScratch) {
                    ProbeRows rows = ProbeRows.of(cursor.read(first, count, outputScratch), outputScratch);
                    for (int i = 0; i < count; i++) {
                        rows.matched()[i] = has(first + i, MATCHED);
                        rows.unknown()[i] = has(first + i, UNKNOWN);
                    }
                    return prober.finish(rows);
                }
            };
        }
    }
}
