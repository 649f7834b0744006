package dev.tenon.execute.join.probe;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.RangeReader;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;

/**
 * The source of the build rows that a join outputs after all probing: the unmatched ones of a right, full or right anti
 * join, and the matched ones of a right semi join.
 */
public final class DeferredBuildRows implements Source {
    private final PhysicalJoin join;
    private final RandomAccessRows rows;
    private final MatchFlags matched;
    private final int batchSize;

    private DeferredBuildRows(PhysicalJoin join, RandomAccessRows rows, MatchFlags matched, int batchSize) {
        this.join = join;
        this.rows = rows;
        this.matched = matched;
        this.batchSize = batchSize;
    }

    /** An empty source for the other join kinds. */
    public static Source of(PhysicalJoin join, RandomAccessRows rows, MatchFlags matched, OperatorContext context) {
        return MatchFlags.areKeptFor(join.kind())
                ? new DeferredBuildRows(join, rows, matched, context.batchSize())
                : Source.NONE;
    }

    @Override
    public int morselCount() {
        return Morsels.count(rows.size(), Morsels.ROWS);
    }

    @Override
    public Reader newReader() {
        RandomAccessRows.Cursor cursor = rows.newCursor();
        Batch nullProbeRow = Layouts.nullRow(join.probe().columns());
        int[] output = Layouts.positions(join.columns(), MatchFinder.pairLayout(join));
        boolean wantsMatched = join.kind() == JoinKind.RIGHT_SEMI;
        return new RangeReader(batchSize) {
            @Override
            public void open(int morsel) {
                setMorsel(morsel, rows.size());
            }

            @Override
            protected int lengthAt(int first, int most) {
                return cursor.contiguousRows(first, most);
            }

            @Override
            protected Batch read(int first, int count, Scratch outputScratch) {
                int[] chosen = outputScratch.ints(count);
                int selected = 0;
                for (int i = 0; i < count; i++) {
                    chosen[selected] = i;
                    selected += matched.get(first + i) == wantsMatched ? 1 : 0;
                }
                if (selected == 0) {
                    return Batch.EMPTY;
                }
                Batch build = cursor.read(first, count, outputScratch).select(chosen, selected, outputScratch);
                return nullProbeRow
                        .nullRows(selected, outputScratch)
                        .appendColumns(build)
                        .project(output);
            }
        };
    }
}
