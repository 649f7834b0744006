package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.advice.fix.OptimizerOverride;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds joins that build or broadcast the side with far more rows. */
record BuildSideCheck(QueryAnalysis analysis) {
    private static final int FACTOR = 4;

    List<Finding> find() {
        return Checks.each(analysis.joins(), this::check);
    }

    private Optional<Finding> check(MeasuredJoin join) {
        MeasuredJoin.Side build = join.executedBuild();
        MeasuredJoin.Side probe = join.opposite(build);
        boolean broadcast = join.distribution() == JoinDistribution.BROADCAST;
        if ((!broadcast && join.planned().algorithm() != JoinAlgorithm.HASH)
                || !analysis.isSignificant(build.rows())
                || build.rows() < FACTOR * probe.rows()) {
            return Optional.empty();
        }
        // Count the probe side without this join's runtime filter, which it would lose as the build side.
        long probeRows = analysis.diagnostics().count(probe.plan());
        if (build.rows() < FACTOR * probeRows) {
            return Optional.empty();
        }
        Predicate<PlannedQuery> isFixed = query -> query.joins().stream()
                .noneMatch(other -> other.algorithm() != JoinAlgorithm.INDEX_NESTED_LOOP
                        && MeasuredJoin.tables(other.build()).equals(build.tables())
                        && (!broadcast || other.placement().distribution() == JoinDistribution.BROADCAST));
        Optional<OptimizerOverride> cause = OptimizerOverride.findCause(analysis, isFixed);
        String evidence = Finding.sentence(
                        broadcast
                                ? "%s sends the %s rows of %s to every node, though %s has only %s"
                                : "%s holds the %s rows of %s in a hash table, though %s has only %s",
                        join,
                        build.rows(),
                        build.name(),
                        probe.name(),
                        probeRows)
                + cause.map(override -> ", because of " + override.description() + ".")
                        .orElse(Finding.sentence(
                                ". The optimizer expected %s and %s.",
                                build.plan().rows(), probe.plan().rows()));
        double timeShare = analysis.run().timeShare(Lists.concat(join.executed(), join.exchanges()));
        return cause.map(OptimizerOverride::undo)
                .or(() -> hinted(probe, broadcast).filter(fix -> isFixed.test(OptimizerOverride.plan(analysis, fix))))
                .map(fix -> new Finding(
                        broadcast ? Finding.Kind.LARGER_SIDE_BROADCAST : Finding.Kind.LARGER_SIDE_BUILT,
                        timeShare,
                        evidence,
                        fix));
    }

    private Optional<Fix> hinted(MeasuredJoin.Side smaller, boolean broadcast) {
        return smaller.scan()
                .map(analysis.lineage()::tableOf)
                .flatMap(reference ->
                        new FixBuilder(analysis).hint(broadcast ? "BROADCAST" : "SHUFFLE_HASH", reference));
    }
}
