package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.Draft;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.Steering;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDistribution;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Joins that hold, or send to every node, the side with far more rows. */
record LargerSides(QueryAnalysis analysis) {
    private static final int FACTOR = 4;

    List<Finding> find() {
        return Checks.each(analysis.joins(), this::check);
    }

    private Optional<Finding> check(MeasuredJoin join) {
        MeasuredJoin.Side held = join.held();
        MeasuredJoin.Side streamed = join.opposite(held);
        boolean broadcast = join.distribution() == JoinDistribution.BROADCAST;
        if ((!broadcast && join.planned().algorithm() != JoinAlgorithm.HASH)
                || !analysis.matters(held.rows())
                || held.rows() < FACTOR * streamed.rows()) {
            return Optional.empty();
        }
        // As the build side, the other would lose this join's runtime filter.
        long others = analysis.probes().count(streamed.plan());
        if (held.rows() < FACTOR * others) {
            return Optional.empty();
        }
        Predicate<PlannedQuery> cured = query -> query.joins().stream()
                .noneMatch(other -> other.algorithm() != JoinAlgorithm.INDEX_NESTED_LOOP
                        && MeasuredJoin.tables(other.build()).equals(held.tables())
                        && (!broadcast || other.placement().distribution() == JoinDistribution.BROADCAST));
        Optional<Steering> cause = Steering.behind(analysis, cured);
        String evidence = Finding.say(
                        broadcast
                                ? "%s sends the %s rows of %s to every node, though %s has only %s"
                                : "%s holds the %s rows of %s in a hash table, though %s has only %s",
                        join,
                        held.rows(),
                        held.name(),
                        streamed.name(),
                        others)
                + cause.map(steering -> ", because of " + steering.description() + ".")
                        .orElse(Finding.say(
                                ". The optimizer expected %s and %s.",
                                held.plan().rows(), streamed.plan().rows()));
        double share = analysis.run().share(Lists.concat(join.ran(), join.exchanges()));
        return cause.map(Steering::undo)
                .or(() -> hinted(streamed, broadcast).filter(fix -> cured.test(Steering.plan(analysis, fix))))
                .map(fix -> new Finding(
                        broadcast ? Finding.Kind.LARGER_SIDE_BROADCAST : Finding.Kind.LARGER_SIDE_BUILT,
                        share,
                        evidence,
                        fix));
    }

    private Optional<Fix> hinted(MeasuredJoin.Side smaller, boolean broadcast) {
        return smaller.scan()
                .map(analysis.lineage()::sourceOf)
                .flatMap(source -> new Draft(analysis).hint(broadcast ? "BROADCAST" : "SHUFFLE_HASH", source));
    }
}
