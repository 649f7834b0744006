package dev.tenon.execute.join.multiway;

import dev.tenon.plan.VariableOrder;
import java.util.Optional;

/**
 * Remembers the number of matches of a variable and the later ones, where that does not depend on all earlier variables
 * (Kalinsky et al., "Flexible Caching in Trie Joins"). In the cycle a, b, c, d, the count for d depends on a and c, and is the
 * same for every b. It is kept in an array by the id of c, the key, while a, the scope, keeps its value.
 */
final class CountCache {
    static final long ABSENT = -1;

    private final SearchState state;

    /** {@link VariableOrder#NONE} if the scope alone decides the count. */
    private final int key;

    private final int scope;

    /** For each key, the scope's version and then the count. */
    private final long[] entries;

    private CountCache(SearchState state, int key, int scope, int keys) {
        this.state = state;
        this.key = key;
        this.scope = scope;
        this.entries = new long[2 * keys];
    }

    /** Empty if no count can repeat, or there is no memory. A morsel may have only a slice of the second variable. */
    static Optional<CountCache> of(SearchState state, TrieIndex index, int variable) {
        if (variable < 2) {
            return Optional.empty();
        }
        long context = index.order().context(variable);
        int last = VariableOrder.last(context);
        int beforeLast = last == VariableOrder.NONE ? last : VariableOrder.last(context & VariableOrder.before(last));
        if (beforeLast < last - 1
                && state.tryReserve(2L * Long.BYTES * index.dictionary(last).size())) {
            return Optional.of(new CountCache(
                    state, last, beforeLast, index.dictionary(last).size()));
        }
        return last < variable - 1 ? Optional.of(new CountCache(state, VariableOrder.NONE, last, 1)) : Optional.empty();
    }

    long get() {
        int entry = entry();
        return entries[entry] == state.version(scope) ? entries[entry + 1] : ABSENT;
    }

    void put(long count) {
        int entry = entry();
        entries[entry] = state.version(scope);
        entries[entry + 1] = count;
    }

    private int entry() {
        return key == VariableOrder.NONE ? 0 : 2 * state.slots[key];
    }
}
