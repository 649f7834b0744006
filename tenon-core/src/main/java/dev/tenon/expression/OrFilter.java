package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;

/** Evaluates an OR. Each disjunct is tested only on the rows that failed the earlier ones. */
final class OrFilter implements Filter {
    private final List<Filter> disjuncts;

    /** Reset before each disjunct, so that thousands of disjuncts need no more memory than one. */
    private final Scratch disjunctScratch = new Scratch(this::beforeLending, this::onAbort);

    /** The caller's scratch, which is charged for the bytes of the largest disjunct so that its limit applies here too. */
    private Scratch callerScratch = Scratch.HEAP;

    private long disjunctBytes;
    private long chargedBytes;

    OrFilter(List<Filter> disjuncts) {
        this.disjuncts = disjuncts;
    }

    @Override
    public int select(Batch input, int[] selected, Scratch scratch) {
        callerScratch = scratch;
        chargedBytes = 0;
        int count = input.size();
        byte[] passed = Selections.noMarks(count, scratch);
        int[] undecided = scratch.ints(count);
        int undecidedCount = Selections.all(count, undecided);
        for (int index = 0; index < disjuncts.size() && undecidedCount > 0; index++) {
            disjunctScratch.reset();
            disjunctBytes = 0;
            System.arraycopy(undecided, 0, selected, 0, undecidedCount);
            int found = disjuncts.get(index).refine(input, selected, undecidedCount, disjunctScratch);
            Selections.mark(selected, found, passed);
            if (found > 0 && index < disjuncts.size() - 1) {
                undecidedCount = Selections.dropMarked(passed, undecided, undecidedCount);
            }
        }
        if (chargedBytes > Batch.TARGET_BYTES) {
            disjunctScratch.release();
        }
        return Selections.withMark(1, passed, count, selected);
    }

    private void onAbort(Runnable undo) {
        callerScratch.onAbort(undo);
    }

    private void beforeLending(long length) {
        disjunctBytes += length;
        if (disjunctBytes > chargedBytes) {
            callerScratch.charge(disjunctBytes - chargedBytes);
            chargedBytes = disjunctBytes;
        }
    }
}
