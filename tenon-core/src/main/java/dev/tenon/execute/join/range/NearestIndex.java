package dev.tenon.execute.join.range;

import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.plan.JoinSearch;

/** The index of an ASOF join whose build side fits in memory: the match is at one end of the probe row's span. */
public final class NearestIndex implements JoinIndex {
    private final SortedGroups sorted;
    private final boolean takesFirst;

    public NearestIndex(JoinSearch search, IndexInput input) {
        this.sorted = new SortedGroups(KeyGroups.of(search.keys(), input), search.inequalities(), input);
        this.takesFirst = search.inequalities().get(0).wantsGreaterBuild();
    }

    @Override
    public boolean isUnique() {
        return true;
    }

    @Override
    public Finder newFinder() {
        return new SpanEnds(sorted, takesFirst, sorted.rows());
    }
}
