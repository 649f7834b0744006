package dev.tenon.execute.join.alternatives;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Selector;
import dev.tenon.plan.Lists;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up a probe batch in each part of an {@link AlternativesIndex} in turn, with the rows that pass that part's guards. */
final class AlternativesProbe implements JoinIndex.Finder {
    private final List<Column> probeLayout;
    private final Batch build;
    private final List<PartProbe> parts;
    private final OperandEvaluator operands;
    private final Scratch perPart = new Scratch();
    private final Scratch perCall = new Scratch();
    private Batch probe = Batch.EMPTY;
    private int nextPart;
    private @Nullable PartProbe running;

    /** The probe rows that the running part was given. */
    private int[] probeRows = {};

    private int probeCount;

    private record PartProbe(
            AlternativesIndex.Part part,
            JoinIndex.Finder finder,
            @Nullable Selector residual) {}

    /** {@code build} has its operands. */
    AlternativesProbe(Searches searches, Batch build, List<AlternativesIndex.Part> parts, OperatorContext context) {
        this.probeLayout = searches.probe().layout();
        this.build = build;
        this.operands = new OperandEvaluator(searches.probe(), context);
        List<Column> pairLayout = Lists.concat(probeLayout, searches.build().layout());
        this.parts = Lists.map(
                parts,
                part -> new PartProbe(
                        part,
                        part.index().newFinder(context),
                        part.residual().equals(Literal.TRUE)
                                ? null
                                : new Selector(part.residual(), pairLayout, context.environment())));
    }

    @Override
    public void start(Batch rows) {
        probe = operands.extend(rows);
        nextPart = 0;
        running = null;
    }

    @Override
    public boolean next(Pairs pairs, boolean @Nullable [] settled) {
        perCall.reset();
        while (running == null || !running.finder().next(pairs, ofGivenRows(settled))) {
            running = null;
            if (nextPart == parts.size()) {
                return false;
            }
            running = begin(parts.get(nextPart++), settled);
        }
        if (probeCount < probe.size()) {
            pairs.renumberProbeRows(probeRows);
        }
        int[] buildRows = running.part().buildRows();
        if (buildRows != null) {
            pairs.renumberBuildRows(buildRows);
        }
        Selector residual = running.residual();
        if (residual != null) {
            test(residual, pairs);
        }
        return true;
    }

    @Override
    public void close() {
        operands.close();
        parts.forEach(part -> part.finder().close());
    }

    /** Returns null if the part has no row to look up. */
    private @Nullable PartProbe begin(PartProbe next, boolean @Nullable [] settled) {
        perPart.reset();
        probeRows = perPart.ints(probe.size());
        probeCount = Guard.select(next.part().probeGuards(), probeLayout, probe, probeRows);
        if (settled != null) {
            probeCount = Rows.keep(settled, false, probeRows, probeCount, probeRows);
        }
        if (probeCount == 0) {
            return null;
        }
        next.finder().start(probeCount == probe.size() ? probe : probe.select(probeRows, probeCount, perPart));
        return next;
    }

    private boolean @Nullable [] ofGivenRows(boolean @Nullable [] settled) {
        if (settled == null || probeCount == probe.size()) {
            return settled;
        }
        perCall.reset();
        boolean[] flags = perCall.booleans(probeCount);
        for (int i = 0; i < probeCount; i++) {
            flags[i] = settled[probeRows[i]];
        }
        return flags;
    }

    private void test(Selector residual, Pairs pairs) {
        Batch rows = probe.select(pairs.probeRows, pairs.count, perCall)
                .appendColumns(build.select(pairs.buildRows, pairs.count, perCall));
        int[] passed = perCall.ints(pairs.count);
        int count = residual.select(rows, passed, perCall);
        pairs.dropped += pairs.count - count;
        pairs.keep(passed, count);
    }
}
