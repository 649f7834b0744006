package dev.tenon.cluster.plan;

import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.physical.PhysicalPlan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Input on which a fragment can run alone. Any pieces of a fragment can also run together, on the union of their parts,
 * and that is what a task is.
 *
 * @param lane where all its rows belong by its flow's {@link OutputPartitioning}; or {@link #LOOSE}
 * @param weight the work, in rows
 * @param home the node that holds its rows, or empty
 * @param parts by the identity of their leaves
 */
public record SplitGroup(int lane, double weight, String home, Map<PhysicalPlan, List<InputSplit>> parts) {
    /** In a flow that has a spread, only rows with a NULL key are loose. */
    static final int LOOSE = -1;

    static SplitGroup of(PhysicalPlan leaf, InputSplit part, int lane, double weight, String home) {
        return new SplitGroup(lane, weight, home, Map.of()).reading(leaf, List.of(part));
    }

    /** Of at least one. It has the lane of the first. */
    static SplitGroup merged(List<SplitGroup> pieces) {
        if (pieces.size() == 1) {
            return pieces.get(0);
        }
        IdentityHashMap<PhysicalPlan, Set<InputSplit>> union = new IdentityHashMap<>();
        pieces.forEach(piece -> piece.parts()
                .forEach((leaf, parts) -> union.computeIfAbsent(leaf, unused -> new LinkedHashSet<>())
                        .addAll(parts)));
        IdentityHashMap<PhysicalPlan, List<InputSplit>> parts = new IdentityHashMap<>();
        union.forEach((leaf, distinct) -> parts.put(leaf, List.copyOf(distinct)));
        String home = pieces.stream()
                .map(SplitGroup::home)
                .filter(node -> !node.isEmpty())
                .findFirst()
                .orElse("");
        return new SplitGroup(pieces.get(0).lane(), weightOf(pieces), home, parts);
    }

    static double weightOf(List<SplitGroup> pieces) {
        return pieces.stream().mapToDouble(SplitGroup::weight).sum();
    }

    /** Merges neighbours into about so many of equal weight, but never two that have different homes. The order stays. */
    static List<SplitGroup> packed(List<SplitGroup> pieces, int count) {
        double share = (weightOf(pieces) + pieces.size()) / count;
        List<List<SplitGroup>> groups = new ArrayList<>();
        double before = 0;
        int number = -1;
        String home = "";
        for (SplitGroup piece : pieces) {
            int own = (int) ((before + (piece.weight() + 1) / 2) / share);
            if (own != number || (!home.isEmpty() && !piece.home().isEmpty() && !home.equals(piece.home()))) {
                groups.add(new ArrayList<>());
                home = "";
            }
            groups.get(groups.size() - 1).add(piece);
            home = home.isEmpty() ? piece.home() : home;
            number = own;
            before += piece.weight() + 1;
        }
        return groups.stream().map(SplitGroup::merged).toList();
    }

    SplitGroup reading(PhysicalPlan leaf, List<InputSplit> more) {
        IdentityHashMap<PhysicalPlan, List<InputSplit>> all = new IdentityHashMap<>();
        parts.forEach(all::put);
        all.merge(leaf, more, Lists::union);
        return new SplitGroup(lane, weight, home, all);
    }

    SplitGroup weighing(double factor) {
        return new SplitGroup(lane, weight * factor, home, parts);
    }
}
