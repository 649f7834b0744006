package dev.tenon.plan;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The dependencies between the variables of a multiway join that follow from the order in which it binds them. The optimizer
 * costs an order by them, and the executor runs it by them. A variable is its position in that order, and a set of variables a
 * bit mask.
 */
public final class VariableOrder {
    /** In place of a variable: before the first. */
    public static final int NONE = -1;

    private final long[] ofInputs;
    private final long[] ofComparisons;

    /** Takes the variables of each input, and the two of each comparison. */
    public VariableOrder(long[] ofInputs, long[] ofComparisons) {
        this.ofInputs = ofInputs;
        this.ofComparisons = ofComparisons;
    }

    /** The last variable of a set, or {@link #NONE}. */
    public static int last(long variables) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(variables);
    }

    /** The variables before this one. */
    public static long before(int variable) {
        return (1L << variable) - 1;
    }

    public long variablesOf(int input) {
        return ofInputs[input];
    }

    /** How many of the input's variables come before this one. */
    public int depth(int input, int variable) {
        return Long.bitCount(ofInputs[input] & before(variable));
    }

    /** The last of the input's variables before this one, or {@link #NONE}. */
    public int parent(int input, int variable) {
        return last(ofInputs[input] & before(variable));
    }

    /** The inputs that have a partner list for the variable, by the order in which those lists become known. */
    public List<Integer> listsOf(int variable) {
        return IntStream.range(0, ofInputs.length)
                .filter(input -> (ofInputs[input] >>> variable & 1) != 0 && parent(input, variable) != NONE)
                .boxed()
                .sorted(Comparator.comparingInt(input -> parent(input, variable)))
                .toList();
    }

    /** The earlier variables that the matches of this variable and the later ones depend on. */
    public long context(int variable) {
        long context = 0;
        for (long[] sets : List.of(ofInputs, ofComparisons)) {
            for (long set : sets) {
                context |= set >>> variable == 0 ? 0 : set & before(variable);
            }
        }
        return context;
    }

    /**
     * Whether the variable closes a cycle of four or more: its last list comes from an input of two variables, and its other
     * lists stay the same for at least two levels of the search. That input can then be reduced by those lists once.
     */
    public boolean closesLongCycle(int variable) {
        List<Integer> lists = listsOf(variable);
        if (lists.size() < 2) {
            return false;
        }
        int last = lists.get(lists.size() - 1);
        return Long.bitCount(ofInputs[last]) == 2
                && parent(lists.get(lists.size() - 2), variable) < parent(last, variable) - 1;
    }
}
