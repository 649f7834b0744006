package dev.tenon.plan;

import dev.tenon.sql.tree.Hint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The hints of one statement, and whether each was used. The session, the binder and the planners update it in turn.
 */
public final class HintLog {
    private final Map<Hint, Outcome> outcomes = new LinkedHashMap<>();
    private final List<JoinHint> joinHints = new ArrayList<>();

    public enum Status {
        USED,
        UNUSED,
        NOT_UNDERSTOOD;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** {@code reason} is empty for a hint that was used. */
    public record Outcome(String hint, Status status, String reason) {}

    public void used(Hint hint) {
        outcomes.put(hint, new Outcome(hint.text(), Status.USED, ""));
    }

    /** The last reason counts, and a hint that was used somewhere stays used. */
    public void unused(Hint hint, String reason) {
        outcomes.merge(
                hint,
                new Outcome(hint.text(), Status.UNUSED, reason),
                (old, given) -> old.status() == Status.USED ? old : given);
    }

    public void notUnderstood(Hint hint, String reason) {
        outcomes.put(hint, new Outcome(hint.text(), Status.NOT_UNDERSTOOD, reason));
    }

    /** Registers a hint for the optimizer. */
    public void add(JoinHint hint) {
        joinHints.add(hint);
    }

    public List<JoinHint> joinHints() {
        return joinHints;
    }

    /** The table references that any join hint names. */
    public Set<Alias> hintedAliases() {
        Set<Alias> aliases = new HashSet<>();
        joinHints.forEach(hint -> hint.tables().forEach(table -> aliases.addAll(table.reads())));
        return aliases;
    }

    public List<Outcome> outcomes() {
        return List.copyOf(outcomes.values());
    }
}
