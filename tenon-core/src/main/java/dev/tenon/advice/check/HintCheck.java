package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.FixBuilder;
import dev.tenon.advice.fix.OptimizerOverride;
import dev.tenon.advice.trial.MeasuredRun;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.advice.trial.QueryTrial;
import dev.tenon.explain.Figures;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.Counter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds hints that were ignored, and hints or settings without which the query does much less work. */
record HintCheck(QueryAnalysis analysis) {
    private static final double FACTOR = 1.5;

    /** The cost of each counter, relative to passing one row between operators. */
    private static final Map<Counter, Integer> WEIGHTS = Map.of(
            Counter.OUTPUT_ROWS,
            1,
            Counter.ROWS_READ,
            1,
            Counter.COMPARISONS,
            1,
            Counter.ROWS_SORTED,
            8,
            Counter.ROWS_SPILLED,
            8,
            Counter.ROWS_MOVED,
            8,
            Counter.INDEX_PROBES,
            50,
            Counter.TABLE_FETCHES,
            50);

    private static final int BUILD_ROW_WEIGHT = 4;

    List<Finding> find() {
        return Lists.concat(
                Checks.each(analysis.trial().query().hints(), this::ignored),
                Checks.each(OptimizerOverride.all(analysis), this::hurts));
    }

    private Optional<Finding> ignored(HintLog.Outcome outcome) {
        return outcome.status() == HintLog.Status.USED
                ? Optional.empty()
                : OptimizerOverride.hints(analysis).stream()
                        .filter(hint -> hint.text().equals(outcome.hint()))
                        .findFirst()
                        .map(hint -> new Finding(
                                Finding.Kind.HINT_IGNORED,
                                0,
                                Finding.sentence(
                                        "%s is %s: %s.",
                                        hint.text(), outcome.status().label(), outcome.reason()),
                                new FixBuilder(analysis).replaceHint(hint, "").build()));
    }

    private Optional<Finding> hurts(OptimizerOverride override) {
        QueryTrial with = analysis.trial();
        PlannedQuery plain = OptimizerOverride.plan(analysis, override.undo());
        if (plain.outline().equals(with.query().outline()) || work(with.run()) < FACTOR * QueryAnalysis.MANY_ROWS) {
            return Optional.empty();
        }
        MeasuredRun without =
                QueryTrial.of(analysis.sandbox(), plain, with.capForVariants()).run();
        if (without.stopped() || (!with.run().stopped() && work(with.run()) < FACTOR * work(without))) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                override.isHint() ? Finding.Kind.HINT_HURTS : Finding.Kind.SETTING_HURTS,
                Math.max(0, 1 - work(without) / work(with.run())),
                Finding.sentence(
                        "With %s, the query handles %s rows and pairs in %s; without, %s in %s.",
                        override.description(),
                        handled(with.run()),
                        Figures.millis(with.run().nanoseconds()),
                        handled(without),
                        Figures.millis(without.nanoseconds())),
                override.undo()));
    }

    private static long handled(MeasuredRun run) {
        return WEIGHTS.keySet().stream().mapToLong(run::total).sum();
    }

    private static double work(MeasuredRun run) {
        return WEIGHTS.entrySet().stream()
                        .mapToDouble(weight -> (double) weight.getValue() * run.total(weight.getKey()))
                        .sum()
                + BUILD_ROW_WEIGHT
                        * PhysicalPlans.nodes(run.plan(), PhysicalJoin.class).stream()
                                .mapToDouble(join -> run.rows(join.build()))
                                .sum();
    }
}
