package dev.tenon.advice.check;

import dev.tenon.advice.analysis.DiagnosticQueries;
import dev.tenon.advice.analysis.MeasuredJoin;
import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.advice.fix.OptimizerOverride;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalFragment;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.Counter;
import dev.tenon.setting.Setting;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds hot keys that send most rows of a shuffle join to one task. One machine has no such skew, as its threads divide
 * rows and not keys.
 */
record SkewCheck(QueryAnalysis analysis) {
    private static final double UNEVEN = 1.5;
    private static final double MIN_SHARE = 0.1;

    List<Finding> find() {
        return Checks.each(analysis.joins(), this::check);
    }

    static String values(QueryAnalysis analysis, MeasuredJoin.Side side, DiagnosticQueries.KeyFrequency key) {
        String values = IntStream.range(0, side.keys().size())
                .mapToObj(index -> analysis.sqlLiteral(
                        side.keys().get(index).type(), key.values().get(index)))
                .collect(Collectors.joining(", "));
        return side.keys().size() == 1 ? values : "(" + values + ")";
    }

    private Optional<Finding> check(MeasuredJoin join) {
        MeasuredJoin.Side side = join.larger();
        if (join.distribution() != JoinDistribution.SHUFFLE || !analysis.isSignificant(side.rows())) {
            return Optional.empty();
        }
        // Of the fragments that hold the join, the innermost is listed last.
        List<PhysicalFragment> around = Lists.filter(
                PhysicalPlans.nodes(analysis.run().plan(), PhysicalFragment.class),
                fragment ->
                        PhysicalPlans.nodes(fragment).contains(join.executed().get(0)));
        PhysicalFragment fragment = around.get(around.size() - 1);
        long largest = analysis.run().get(fragment, Counter.LARGEST_TASK_ROWS);
        long median = analysis.run().get(fragment, Counter.MEDIAN_TASK_ROWS);
        if (largest < UNEVEN * median) {
            return Optional.empty();
        }
        DiagnosticQueries.KeyFrequency hot =
                analysis.diagnostics().mostFrequent(side.plan(), side.keys(), 1).get(0);
        if (hot.rows() < MIN_SHARE * side.rows() || 2 * hot.rows() < largest - median || hot.rows() > largest) {
            return Optional.empty();
        }
        boolean isNull = hot.values().stream().anyMatch(Objects::isNull);
        return Optional.of(new Finding(
                isNull ? Finding.Kind.NULL_KEYS : Finding.Kind.HOT_KEY,
                join.timeShare(),
                Finding.sentence(
                        "In %s, %s is %s in %s of %s rows. The largest task takes %s rows, and the median one %s.",
                        join,
                        String.join(", ", Lists.map(side.keys(), analysis.lineage()::describe)),
                        values(analysis, side, hot),
                        hot.rows(),
                        side.rows(),
                        largest,
                        median),
                fix(join, side).orElse(null)));
    }

    private Optional<Fix> fix(MeasuredJoin join, MeasuredJoin.Side side) {
        if (!analysis.settings().get(Setting.SKEW_HANDLING)) {
            return Optional.of(
                    new FixBuilder(analysis).reset(Setting.SKEW_HANDLING).build());
        }
        return join.opposite(side)
                .scan()
                .map(analysis.lineage()::tableOf)
                .flatMap(reference -> new FixBuilder(analysis).hint("BROADCAST", reference))
                .filter(fix -> OptimizerOverride.plan(analysis, fix).joins().stream()
                        .anyMatch(other -> other.placement().distribution() == JoinDistribution.BROADCAST
                                && MeasuredJoin.tables(other.build())
                                        .equals(join.opposite(side).tables())));
    }
}
