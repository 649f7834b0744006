package dev.tenon.differential;

import dev.tenon.optimize.tree.Rule;
import dev.tenon.testing.Variant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Disables a random set of optimizer rules, which must change no answer. */
final class RandomRules {
    /** The chance that each rule is off. A third of the seeds keep all rules, as users do. */
    private static final List<Integer> PERCENT_DISABLED = List.of(0, 0, 10, 25, 25, 60);

    /** Keeps this stream of choices apart from the one that makes a seed's tables and queries. */
    private static final long SALT = 0x72756c6573L;

    private RandomRules() {}

    static Variant disable(Variant settings, long seed) {
        return disable(settings, seed, Set.of());
    }

    static Variant disable(Variant settings, long seed, Set<Rule> kept) {
        Dice dice = new Dice(seed ^ SALT);
        int percent = dice.pick(PERCENT_DISABLED);
        Set<Rule> disabled = Rule.optional().stream()
                .filter(rule -> dice.percent(percent) && !kept.contains(rule))
                .collect(Collectors.toSet());
        return disabled.isEmpty() ? settings : settings.with("disabled_rules='" + Rule.format(disabled) + "'");
    }
}
