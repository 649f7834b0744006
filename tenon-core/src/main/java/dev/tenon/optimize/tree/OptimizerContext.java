package dev.tenon.optimize.tree;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.function.Environment;
import dev.tenon.plan.HintLog;
import dev.tenon.setting.Settings;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What all rules share while one statement is planned, on one thread.
 *
 * @param firedRules collects the rules that changed the plan. It is null unless they were asked for, because finding out
 *     may mean comparing whole plans.
 */
public record OptimizerContext(
        Settings settings,
        Environment environment,
        ColumnFactory columns,
        Cancellation cancellation,
        HintLog hints,
        Set<Rule> disabledRules,
        @Nullable Set<Rule> firedRules) {

    /** A context that adds each rule that fires to {@code fired}. */
    public OptimizerContext recordingInto(Set<Rule> fired) {
        return new OptimizerContext(settings, environment, columns, cancellation, hints, disabledRules, fired);
    }

    public boolean enabled(Rule rule) {
        return !disabledRules.contains(rule);
    }

    /** Records that the rule changed the plan. */
    public void fired(Rule rule) {
        firedIf(rule, () -> true);
    }

    /** As {@link #fired}, for a test that is worth running only while rules are being recorded. */
    public void firedIf(Rule rule, BooleanSupplier changedPlan) {
        if (firedRules != null && changedPlan.getAsBoolean()) {
            firedRules.add(rule);
        }
    }

    /** Rewrites a plan or an expression if the rule is enabled. The rule has fired if the result differs. */
    public <T> T apply(Rule rule, T before, UnaryOperator<T> rewrite) {
        if (!enabled(rule)) {
            return before;
        }
        T after = rewrite.apply(before);
        firedIf(rule, () -> !after.equals(before));
        return after;
    }
}
