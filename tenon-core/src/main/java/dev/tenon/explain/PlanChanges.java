package dev.tenon.explain;

import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.Counter;
import dev.tenon.profile.Misestimate;
import dev.tenon.profile.QueryProfile;
import java.util.List;
import java.util.stream.Collectors;

/** Describes how a plan changed while it ran. */
final class PlanChanges {
    private PlanChanges() {}

    /** The count and the estimate that caused each re-planning. */
    static List<String> causes(QueryProfile profile) {
        return Lists.map(profile.misestimates(), PlanChanges::describe);
    }

    /** Says so if the node is an index join that ran as one hash join. Only then does it scan its table. */
    static List<String> fallback(PhysicalPlan node, QueryProfile profile) {
        if (node instanceof PhysicalJoin join
                && join.search().lookup() != null
                && profile.of(join).get(Counter.INNER_SCANS) > 0) {
            return List.of("one %s join for %s outer rows (estimated %s)"
                    .formatted(
                            join.keys().isEmpty() ? "range" : "hash",
                            Figures.number((double) profile.of(join.probe()).get(Counter.OUTPUT_ROWS)),
                            Figures.number(join.probe().rows())));
        }
        return List.of();
    }

    private static String describe(Misestimate cause) {
        String tables = PhysicalPlans.nodes(cause.node(), PhysicalPlan.NamedLeaf.class).stream()
                .map(PhysicalPlan.NamedLeaf::alias)
                .distinct()
                .collect(Collectors.joining(" + "));
        String rows = Figures.number((double) cause.rows());
        String whole = Figures.number(cause.unfilteredRows());
        String count;
        if (cause.progress() < 1) {
            count = "was stopped at " + rows + " of about " + whole + " rows";
        } else {
            count = "gave " + rows + " rows"
                    + (whole.equals(rows) ? "" : " of about " + whole + " before runtime filters");
        }
        return (tables.isEmpty() ? "values" : tables) + " " + count + " (estimated "
                + Figures.number(cause.node().rows()) + ")";
    }
}
