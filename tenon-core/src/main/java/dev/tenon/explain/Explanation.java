package dev.tenon.explain;

import dev.tenon.plan.HintLog;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.profile.QueryProfile;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A plan in words. It holds on to no table, so it may outlast its statement. */
public final class Explanation {
    private final Step root;
    private final OptionalLong elapsedNanoseconds;
    private final List<HintLog.Outcome> hints;

    /** With a profile, it also tells what each operator really did. */
    public Explanation(PhysicalPlan plan, @Nullable QueryProfile profile, List<HintLog.Outcome> hints) {
        this.root = PlanDescriber.describe(plan, profile);
        this.elapsedNanoseconds =
                profile == null ? OptionalLong.empty() : OptionalLong.of(profile.elapsedNanoseconds());
        this.hints = hints;
    }

    /** What a node is called in a plan, as in {@code HASH JOIN LEFT}. */
    public static String operator(PhysicalPlan node) {
        return PlanDescriber.operator(node);
    }

    public List<String> lines() {
        return PlanText.render(root, elapsedNanoseconds, hints);
    }

    public String json() {
        return PlanJson.render(root, elapsedNanoseconds, hints);
    }
}
