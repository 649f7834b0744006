package dev.tenon.explain;

import dev.tenon.plan.JoinDecision;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One operator as it is shown, in whichever format.
 *
 * @param operator in capitals, such as {@code HASH JOIN LEFT}
 * @param subject the table or definition that it reads or makes, or nothing
 * @param details lists of texts by their labels; none is empty
 * @param counters empty unless the plan has run
 */
record Step(
        String operator,
        String subject,
        double estimatedRows,
        Map<String, List<String>> details,
        @Nullable JoinDecision decision,
        Map<Counter, Long> counters,
        List<OperatorProfile.Share> shares,
        List<Step> inputs) {
    long nanoseconds() {
        return counters.getOrDefault(Counter.TIME, 0L);
    }

    /** This step and all beneath it. */
    List<Step> all() {
        List<Step> all = new ArrayList<>(List.of(this));
        for (int index = 0; index < all.size(); index++) {
            all.addAll(all.get(index).inputs());
        }
        return all;
    }

    /** The longest time of any of them, which tells the slowest; -1 if none has run. */
    long longestNanoseconds() {
        return all().stream()
                .mapToLong(Step::nanoseconds)
                .filter(time -> time > 0)
                .max()
                .orElse(-1);
    }
}
