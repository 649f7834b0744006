package dev.tenon.execute.join;

import static java.util.Objects.requireNonNull;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.RangeReader;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vectors;

/** The build rows that a right, full, right semi or right anti join owes once all probing is over. */
final class BuildRowSource implements Source {
    private final HeldJoin held;
    private final boolean wantsMatched;
    private final Batch nullProbeRow;
    private final int[] output;
    private final int batchSize;

    BuildRowSource(PhysicalPlan.Join join, HeldJoin held, int batchSize) {
        this.held = held;
        this.wantsMatched = join.kind() == JoinKind.RIGHT_SEMI;
        this.nullProbeRow = Batch.of(
                1,
                join.probe().columns().stream()
                        .map(column -> Vectors.repeat(column.type(), null, 1, Scratch.HEAP))
                        .toList());
        this.output = Layouts.positions(join.columns(), MatchFinder.pairLayout(join));
        this.batchSize = batchSize;
    }

    @Override
    public int morselCount() {
        return Morsels.count(held.side().rows().size(), Morsels.ROWS);
    }

    @Override
    public Reader newReader() {
        Batch build = held.side().rows();
        boolean[] matched = requireNonNull(held.buildMatched());
        return new RangeReader(batchSize) {
            @Override
            public void open(int morsel) {
                setMorsel(morsel, build.size());
            }

            @Override
            protected Batch read(int[] rows, int count, Scratch lender) {
                int owed = Rows.keep(matched, wantsMatched, rows, count, rows);
                return nullProbeRow
                        .nullRows(owed, lender)
                        .beside(build.select(rows, owed, lender))
                        .project(output);
            }
        };
    }
}
