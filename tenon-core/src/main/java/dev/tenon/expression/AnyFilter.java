package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;

/** OR: each term sees only the rows that none before it passed. */
final class AnyFilter implements Filter {
    private final List<Filter> terms;

    /** Nothing that a term borrows outlives it, so thousands of terms need no more memory than one. */
    private final Scratch termScratch = new Scratch();

    AnyFilter(List<Filter> terms) {
        this.terms = terms;
    }

    @Override
    public int select(Batch input, int[] selected, Scratch scratch) {
        int count = input.size();
        byte[] passed = Selections.noMarks(count, scratch);
        int[] open = scratch.ints(count);
        int openCount = Selections.all(count, open);
        for (int term = 0; term < terms.size() && openCount > 0; term++) {
            termScratch.reset();
            System.arraycopy(open, 0, selected, 0, openCount);
            int found = terms.get(term).refine(input, selected, openCount, termScratch);
            Selections.mark(selected, found, passed);
            if (found > 0 && term < terms.size() - 1) {
                openCount = Selections.dropMarked(passed, open, openCount);
            }
        }
        return Selections.withMark(1, passed, count, selected);
    }
}
