package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.OptimizerOverride;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.expression.Literal;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.profile.Counter;
import java.util.List;
import java.util.Optional;

/** Finds nested-loop joins that compare many pairs of rows. */
record NestedLoopCheck(QueryAnalysis analysis) {
    private static final double MANY_PAIRS = 1e6;

    /** A loop over fewer rows is as fast as any search. */
    private static final int MIN_SIDE = 16;

    List<Finding> find() {
        return Checks.each(analysis.joins(), this::check);
    }

    private Optional<Finding> check(MeasuredJoin join) {
        PhysicalJoin planned = join.planned();
        double pairs = analysis.run().total(join.executed(), Counter.COMPARISONS);
        boolean product = planned.residual().equals(Literal.TRUE) && planned.mark() == null;
        if (!planned.algorithm().isNestedLoop()
                || product
                || pairs < MANY_PAIRS
                || Math.min(join.probe().rows(), join.build().rows()) < MIN_SIDE) {
            return Optional.empty();
        }
        String evidence = Finding.sentence("%s tests %s pairs of rows to give %s", join, pairs, join.rows());
        Optional<OptimizerOverride> cause = OptimizerOverride.findCause(analysis, this::hasFewerLoops);
        if (cause.isPresent()) {
            return Optional.of(new Finding(
                    Finding.Kind.NESTED_LOOP,
                    join.timeShare(),
                    evidence + ", because of " + cause.get().description() + ".",
                    cause.get().undo()));
        }
        return Optional.of(new Finding(
                Finding.Kind.NESTED_LOOP,
                join.timeShare(),
                evidence + ": in " + analysis.lineage().describe(planned.residual())
                        + ", no =, < or > has one table alone on each side."
                        + " Any such comparison that holds for the wanted pairs, added with AND, avoids the loop.",
                null));
    }

    private boolean hasFewerLoops(PlannedQuery other) {
        return loops(other) < loops(analysis.trial().query());
    }

    private static long loops(PlannedQuery query) {
        return query.joins().stream()
                .filter(join -> join.algorithm().isNestedLoop())
                .count();
    }
}
