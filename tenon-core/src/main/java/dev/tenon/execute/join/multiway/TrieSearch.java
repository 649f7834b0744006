package dev.tenon.execute.join.multiway;

import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin.Duplicates;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's depth-first search for the bindings of all variables. It keeps its own stack, so it can stop after any step.
 *
 * <p>The first variables are listed: each binding of them that has matches is added to the {@link Matches}, with the number of
 * those. The next are counted: their matches are only added up. For the last, existential ones the search ends at the first
 * match.
 */
final class TrieSearch {
    /** About a millisecond of examined ids, after which the task checks for cancellation and may yield. */
    private static final int WORK_PER_CALL = 1 << 17;

    private final SearchState state;
    private final SearchLevel[] levels;
    private final @Nullable CountCache[] caches;
    private final int last;
    private final int listed;
    private final int firstExistential;

    /** For each bound variable, the duplicates of the inputs that end at it; for a listed one, at an earlier one too. */
    private final long[] weights;

    /** For each open variable that is not listed, the matches of its candidates so far. */
    private final long[] totals;

    private int depth;
    private int slice;
    private int slices;

    TrieSearch(PhysicalMultiwayJoin join, TrieIndex index, SearchState state) {
        int count = join.variables().size();
        List<SearchLevel> made = new ArrayList<>();
        while (made.size() < count) {
            made.add(new SearchLevel(join, index, state, made));
        }
        this.state = state;
        this.levels = made.toArray(SearchLevel[]::new);
        this.last = count - 1;
        this.listed = join.listedVariables();
        int existential = listed;
        while (existential < count && join.duplicates() != Duplicates.DROPPED && !join.isExistential(existential)) {
            existential++;
        }
        this.firstExistential = existential;
        this.weights = new long[count];
        this.totals = new long[count];
        this.caches = new CountCache[count];
        for (int variable = listed; variable < count; variable++) {
            // The reduction of a long cycle is as quick as a cache.
            boolean isQuick = isCountedAtOnce(variable) && index.order().closesLongCycle(variable);
            caches[variable] =
                    isQuick ? null : CountCache.of(state, index, variable).orElse(null);
        }
    }

    void start(SearchMorsel morsel) {
        depth = 0;
        slice = morsel.slice();
        slices = morsel.slices();
        levels[0].open();
        levels[0].candidates.from = morsel.from();
        levels[0].candidates.to = morsel.to();
    }

    /** Searches until the matches are full or some work is done. Returns false once the morsel is finished. */
    boolean advance(Matches matches) {
        long deadline = state.work + WORK_PER_CALL;
        while (state.work < deadline && !matches.isFull()) {
            SearchLevel level = levels[depth];
            if (level.candidates.size() > 0) {
                step(level, matches);
            } else if (depth == 0) {
                return false;
            } else {
                retreat(matches);
            }
        }
        return true;
    }

    private void step(SearchLevel level, Matches matches) {
        if (depth == last && listed > last && level.isPlain()) {
            int added = matches.addAll(state.slots, last, level.candidates, level.passingRun(), weights[last - 1]);
            state.work += added;
            if (added > 0) {
                return;
            }
        }
        state.work++;
        long weight = level.bindNext();
        if (weight == 0) {
            return;
        }
        weights[depth] = depth > 0 && depth < listed ? Weights.multiply(weights[depth - 1], weight) : weight;
        long below = depth == last ? 1 : knownMatches(depth + 1);
        if (below == CountCache.ABSENT) {
            descend();
        } else {
            found(below, matches);
        }
    }

    /** The matches of a variable and the later ones, if it takes no search to tell. */
    private long knownMatches(int variable) {
        CountCache cache = caches[variable];
        long count = cache == null ? CountCache.ABSENT : cache.get();
        if (count == CountCache.ABSENT && isCountedAtOnce(variable)) {
            count = levels[variable].count();
            count = variable >= firstExistential ? Math.min(1, count) : count;
            if (cache != null) {
                cache.put(count);
            }
        }
        return count;
    }

    private boolean isCountedAtOnce(int variable) {
        return variable == last && variable >= listed && variable > 1 && levels[variable].isPlain();
    }

    private void descend() {
        depth++;
        totals[depth] = 0;
        levels[depth].open();
        if (depth == 1 && slices > 1) {
            IdList candidates = levels[1].candidates;
            long size = candidates.size();
            candidates.to = candidates.from + (int) (size * (slice + 1) / slices);
            candidates.from += (int) (size * slice / slices);
        }
    }

    private void retreat(Matches matches) {
        int finished = depth--;
        if (finished >= listed) {
            CountCache cache = caches[finished];
            if (cache != null) {
                cache.put(totals[finished]);
            }
            found(totals[finished], matches);
        }
    }

    /** Takes the number of matches of the later variables for the current binding. */
    private void found(long below, Matches matches) {
        if (below == 0) {
            return;
        }
        if (depth < listed) {
            matches.add(state.slots, Weights.multiply(weights[depth], below));
        } else if (depth < firstExistential) {
            totals[depth] = Weights.add(totals[depth], Weights.multiply(weights[depth], below));
        } else {
            totals[depth] = 1;
            levels[depth].candidates.from = levels[depth].candidates.to;
        }
    }
}
