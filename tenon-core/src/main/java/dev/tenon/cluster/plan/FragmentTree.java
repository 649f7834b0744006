package dev.tenon.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalFragment;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.profile.OperatorProfile;
import dev.tenon.profile.ProfiledPlan;
import dev.tenon.profile.QueryProfile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Links the stages of a query into one tree for EXPLAIN. Each fragment goes under the first exchange that reads it, and
 * fragments are renumbered from the root.
 */
public final class FragmentTree {
    private final List<Stage> stages;
    private final QueryProfile measured;
    private final IntPredicate ranOnDriver;
    private final QueryProfile counters = new QueryProfile();
    private final Set<Integer> filters = new HashSet<>();
    private final Map<Integer, Integer> shownNumbers = new HashMap<>();

    private FragmentTree(List<Stage> stages, QueryProfile measured, IntPredicate ranOnDriver) {
        this.stages = stages;
        this.measured = measured;
        this.ranOnDriver = ranOnDriver;
    }

    /** The last stage is the root. */
    public static ProfiledPlan of(List<Stage> stages, QueryProfile measured, IntPredicate ranOnDriver) {
        FragmentTree tree = new FragmentTree(stages, measured, ranOnDriver);
        tree.collectFilters(stages.size() - 1, new HashSet<>());
        return new ProfiledPlan(tree.fragment(stages.size() - 1), tree.counters);
    }

    private void collectFilters(int number, Set<Integer> seen) {
        if (seen.add(number)) {
            PhysicalFragment fragment = stages.get(number).fragment();
            fragment.runtimeFilters().forEach(filter -> filters.add(filter.id()));
            for (PhysicalPlan node : PhysicalPlans.nodes(fragment)) {
                if (node instanceof PhysicalExchange exchange) {
                    collectFilters(exchange.fragment(), seen);
                }
            }
        }
    }

    private PhysicalPlan fragment(int number) {
        PhysicalFragment fragment = stages.get(number).fragment();
        int shown = shownNumbers.size() + 1;
        shownNumbers.put(number, shown);
        PhysicalPlan input = linked(fragment.input(), UsableFilters.only(fragment.input(), filters));
        return counted(
                fragment,
                new PhysicalFragment(
                        shown,
                        input,
                        ranOnDriver.test(number) ? 0 : fragment.tasks(),
                        fragment.runtimeFilters(),
                        fragment.rows()));
    }

    /**
     * Copies {@code node} with fragments under its exchanges, and with the counters of {@code executed}, which has the same
     * shape.
     */
    private PhysicalPlan linked(PhysicalPlan executed, PhysicalPlan node) {
        if (node instanceof PhysicalExchange exchange) {
            List<PhysicalPlan> children =
                    shownNumbers.containsKey(exchange.fragment()) ? List.of() : List.of(fragment(exchange.fragment()));
            return counted(
                    executed,
                    exchange.withShownFragment(requireNonNull(shownNumbers.get(exchange.fragment())), children));
        }
        List<PhysicalPlan> inputs = new ArrayList<>();
        for (PhysicalPlan input : node.inputs()) {
            inputs.add(linked(executed.inputs().get(inputs.size()), input));
        }
        return counted(executed, node.withInputs(inputs));
    }

    private PhysicalPlan counted(PhysicalPlan executed, PhysicalPlan shown) {
        counters.of(shown).add(measured.of(executed).totals());
        List<OperatorProfile.Share> shares = measured.of(executed).shares();
        for (int task = 0; task < shares.size(); task++) {
            counters.of(shown)
                    .addShare(task, shares.get(task).rows(), shares.get(task).nanoseconds());
        }
        return shown;
    }
}
