package dev.tenon.advice.check;

import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.advice.fix.OptimizerOverride;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.Counter;
import dev.tenon.profile.FilterProfile;
import dev.tenon.setting.Setting;
import java.util.List;
import java.util.Optional;

/** Finds selective joins that have no runtime filter, and runtime filters that reject almost nothing. */
record RuntimeFilterCheck(QueryAnalysis analysis) {
    /** A join is selective if it keeps at most one probe row in so many. */
    private static final int SELECTIVE = 5;

    /** Before a join that is not selective, a filter is useless if it rejects less than one row in so many. */
    private static final int USELESS = 20;

    List<Finding> find() {
        return Checks.each(analysis.joins(), this::check);
    }

    private Optional<Finding> check(MeasuredJoin join) {
        PhysicalJoin planned = join.planned();
        if (planned.keys().isEmpty()
                || planned.kind().keepsUnmatchedLeft()
                || planned.algorithm() == JoinAlgorithm.INDEX_NESTED_LOOP
                || !analysis.isSignificant(join.probe().rows())) {
            return Optional.empty();
        }
        long matches = Math.max(
                join.rows(),
                planned.algorithm() == JoinAlgorithm.HASH
                        ? analysis.run().total(join.executed(), Counter.COMPARISONS)
                        : 0);
        boolean selective = SELECTIVE * matches <= join.probe().rows();
        String evidence = Finding.sentence(
                "%s takes in %s rows of %s and keeps %s",
                join, join.probe().rows(), join.probe().name(), join.rows());
        double timeShare = analysis.run()
                .timeShare(Lists.concat(
                        join.executed(),
                        join.executed().stream()
                                .flatMap(executed -> PhysicalPlans.nodes(executed.probe()).stream())
                                .toList()));
        if (!planned.runtimeFilters().isEmpty()) {
            return useless(join, selective, timeShare, evidence);
        } else if (!selective) {
            return Optional.empty();
        }
        return OptimizerOverride.findCause(
                        analysis,
                        query -> PhysicalPlans.nodes(query.plan(), PhysicalJoin.class).stream()
                                .anyMatch(other -> !other.runtimeFilters().isEmpty()
                                        && MeasuredJoin.tables(other).equals(MeasuredJoin.tables(planned))))
                .map(cause -> new Finding(
                        Finding.Kind.RUNTIME_FILTER_OFF,
                        timeShare,
                        evidence + ". It makes no runtime filter, because of " + cause.description() + ".",
                        cause.undo()));
    }

    /**
     * Reports only a forced filter type. By default, a join picks a type that can reject rows, and a scan soon suspends
     * a filter that does not.
     */
    private Optional<Finding> useless(MeasuredJoin join, boolean selective, double timeShare, String evidence) {
        List<FilterProfile> uses =
                analysis.run().filterProfiles(Lists.map(join.planned().runtimeFilters(), RuntimeFilter::id));
        long rejected = uses.stream().mapToLong(FilterProfile::rejected).sum();
        if (!OptimizerOverride.isChanged(analysis, Setting.RUNTIME_FILTER_TYPE)
                || (selective ? 1 : USELESS) * rejected > join.probe().rows()
                || !(selective || analysis.isSignificant(join.build().rows()))) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                Finding.Kind.RUNTIME_FILTER_USELESS,
                selective ? timeShare : join.timeShare(),
                evidence
                        + Finding.sentence(
                                ". With runtime_filter_type = %s, its filter of %s keys rejects %s rows.",
                                analysis.settings().show(Setting.RUNTIME_FILTER_TYPE),
                                join.build().rows(),
                                rejected),
                new FixBuilder(analysis).reset(Setting.RUNTIME_FILTER_TYPE).build()));
    }
}
