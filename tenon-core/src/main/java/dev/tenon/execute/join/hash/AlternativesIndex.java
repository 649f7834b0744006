package dev.tenon.execute.join.hash;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The index of a join on an OR of equalities, with one hash table for each disjunct. A pair that satisfies several
 * disjuncts is output only for the first.
 */
public record AlternativesIndex(List<HashIndex> alternatives) implements JoinIndex {
    @Override
    public boolean isUnique() {
        return false;
    }

    @Override
    public Finder newFinder() {
        return new Search();
    }

    private final class Search implements Finder {
        private final List<HashProbe> probes =
                alternatives.stream().map(HashIndex::newFinder).toList();
        private final Scratch scratch = new Scratch();
        private int current;

        @Override
        public void start(Batch probe) {
            probes.forEach(finder -> finder.start(probe));
            current = 0;
        }

        @Override
        public boolean next(Pairs pairs, boolean @Nullable [] settled) {
            while (current < probes.size() && !probes.get(current).next(pairs, settled)) {
                current++;
            }
            if (current == probes.size()) {
                return false;
            }
            for (HashProbe earlier : probes.subList(0, current)) {
                scratch.reset();
                pairs.keep(earlier.equalKeys(pairs, scratch), false, scratch);
            }
            return true;
        }
    }
}
