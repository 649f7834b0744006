package dev.tenon.execute.join.hash;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes an OR of equalities, with one table for each alternative. A pair that meets several is found by the first of them only. */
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
