package dev.tenon.execute.join.probe;

import dev.tenon.execute.pipeline.Operator;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import org.jspecify.annotations.Nullable;

/** The probe operator for a build side that is wholly in memory. */
public final class StreamingProbe implements Operator {
    private final BuildSide build;
    private final Prober prober;
    private final JoinAlgorithm algorithm;
    private final OperatorProfile profile;
    private final Scratch scratch = new Scratch();
    private Batch input = Batch.EMPTY;
    private int nextRow;
    private @Nullable ProbeRows block;
    private long blocks;

    public StreamingProbe(PhysicalJoin join, BuildSide build, OperatorContext context) {
        this.build = build;
        this.prober = Prober.of(join, context);
        this.algorithm = join.algorithm();
        this.profile = context.profile();
    }

    @Override
    public void accept(Batch batch) {
        input = batch;
        nextRow = 0;
    }

    @Override
    public @Nullable Batch next() {
        if (block == null) {
            if (nextRow == input.size()) {
                return null;
            }
            block = nextBlock();
        }
        Batch output = prober.next();
        if (output == null) {
            output = prober.finish(block);
            block = null;
        }
        return output;
    }

    @Override
    public void close() {
        prober.releaseBuildBlock();
        profile.add(Counter.COMPARISONS, prober.comparisons());
        if (algorithm.isNestedLoop()) {
            profile.add(Counter.INNER_SCANS, blocks);
            profile.add(Counter.ROWS_READ, blocks * build.rows().size());
        }
    }

    private ProbeRows nextBlock() {
        scratch.reset();
        int count = algorithm == JoinAlgorithm.NESTED_LOOP ? 1 : input.size();
        ProbeRows rows = ProbeRows.of(input.slice(nextRow, count, scratch), scratch);
        nextRow += count;
        blocks++;
        prober.start(build, rows, true);
        return rows;
    }
}
