package dev.tenon.explain;

import dev.tenon.plan.Choice;
import dev.tenon.profile.Counter;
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
        @Nullable Choice choice,
        Map<Counter, Long> counters,
        List<Step> inputs) {}
