package dev.tenon.explain;

import dev.tenon.plan.JoinDecision;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One operator of an EXPLAIN tree, independent of the output format.
 *
 * @param operator in capitals, such as {@code HASH JOIN LEFT}
 * @param subject the table or WITH item that it reads or defines; empty if there is none
 * @param details the detail lines by label; no list is empty
 * @param counters empty unless the plan has run
 */
record ExplainNode(
        String operator,
        String subject,
        double estimatedRows,
        Map<String, List<String>> details,
        @Nullable JoinDecision decision,
        Map<Counter, Long> counters,
        List<OperatorProfile.Share> shares,
        List<ExplainNode> inputs) {
    long nanoseconds() {
        return counters.getOrDefault(Counter.TIME, 0L);
    }

    /** This node and all its descendants. */
    List<ExplainNode> all() {
        List<ExplainNode> all = new ArrayList<>(List.of(this));
        for (int index = 0; index < all.size(); index++) {
            all.addAll(all.get(index).inputs());
        }
        return all;
    }

    /** The time of the slowest node in this subtree; -1 if none has run. */
    long longestNanoseconds() {
        return all().stream()
                .mapToLong(ExplainNode::nanoseconds)
                .filter(time -> time > 0)
                .max()
                .orElse(-1);
    }
}
