package dev.tenon.explain;

import dev.tenon.plan.HintLog;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.profile.QueryProfile;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A plan for EXPLAIN, rendered as text or JSON on demand. With a profile, the output includes each operator's counters.
 */
public record Explanation(PhysicalPlan plan, @Nullable QueryProfile profile, List<HintLog.Outcome> hints) {

    /** What a node is called in a plan, as in {@code HASH JOIN LEFT}. */
    public static String operator(PhysicalPlan node) {
        return node.accept(new OperatorName());
    }

    public List<String> lines() {
        return PlanText.render(PlanDescriber.describe(plan, profile), elapsedNanoseconds(), hints);
    }

    public String json() {
        return PlanJson.render(PlanDescriber.describe(plan, profile), elapsedNanoseconds(), hints);
    }

    private OptionalLong elapsedNanoseconds() {
        return profile == null ? OptionalLong.empty() : OptionalLong.of(profile.elapsedNanoseconds());
    }
}
