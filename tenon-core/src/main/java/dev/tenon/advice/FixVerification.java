package dev.tenon.advice;

import dev.tenon.advice.check.Finding;
import dev.tenon.advice.fix.Fix;
import dev.tenon.advice.trial.PlannedQuery;
import dev.tenon.advice.trial.QueryTrial;
import dev.tenon.advice.trial.Sandbox;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The measurement of one fix for ADVISE VERIFY: the fastest runs without and with it, and the time of its setup
 * statements.
 */
record FixVerification(QueryTrial before, QueryTrial after, long setupNanoseconds) {
    /** A smaller gain cannot be told from noise. */
    private static final double MIN_SPEEDUP = 1.15;

    private static final int MIN_ROUNDS = 2;
    private static final int MAX_ROUNDS = 15;

    /** Short runs are repeated for this long, which also lets the JVM compile what only the fixed query uses. */
    private static final long ROUNDS_NANOSECONDS = 1_000_000_000;

    static FixVerification of(Fix fix, Sandbox sandbox, QueryTrial baseline) {
        try (Sandbox fixed = sandbox.fork();
                Sandbox control = sandbox.fork()) {
            long start = System.nanoTime();
            fix.statements().forEach(fixed::execute);
            long setup = System.nanoTime() - start;
            if (baseline.query().settings().runsOnCluster()) {
                // Sandbox tables are sent from the driver, so the control run must use copies too.
                sandbox.catalog()
                        .tables()
                        .filter(table -> !table.temporary()
                                && !fixed.catalog().find(table.name()).equals(Optional.of(table)))
                        .forEach(control::copy);
            }
            String query = baseline.query().parsed().text();
            return alternate(baseline, control, control.plan(query), fixed, fixed.plan(fix.queryOr(query)), setup);
        }
    }

    double speedup() {
        return (double) before.run().nanoseconds() / Math.max(1, after.run().nanoseconds());
    }

    @Nullable
    Boolean sameResult() {
        return before.hasResultOf(after);
    }

    /**
     * Whether to keep the finding. One about the answer always stays. Any other needs a fix that is faster and returns
     * the same rows, unless its kind is meant to change them.
     */
    boolean confirms(Finding finding) {
        return finding.kind().concern() == Finding.Concern.ANSWER
                || (!after.run().stopped()
                        && speedup() >= MIN_SPEEDUP
                        && (finding.kind().changesResult() || !Boolean.FALSE.equals(sameResult())));
    }

    /** Interleaves the two queries, so that warm-up favours neither. */
    private static FixVerification alternate(
            QueryTrial baseline,
            Sandbox control,
            PlannedQuery original,
            Sandbox fixed,
            PlannedQuery fixedQuery,
            long setup) {
        Duration cap = baseline.capForVariants();
        QueryTrial after = baseline.runVariant(fixed, fixedQuery, cap);
        QueryTrial before = baseline.run().stopped() ? baseline : QueryTrial.of(control, original, cap);
        long deadline = System.nanoTime() + ROUNDS_NANOSECONDS;
        for (int round = 1; round < MAX_ROUNDS && (round < MIN_ROUNDS || System.nanoTime() - deadline < 0); round++) {
            after = after.run().stopped() ? after : after.orFaster(baseline.runVariant(fixed, fixedQuery, cap));
            before = before.run().stopped() ? before : before.orFaster(QueryTrial.of(control, original, cap));
        }
        return new FixVerification(before, after, setup);
    }
}
