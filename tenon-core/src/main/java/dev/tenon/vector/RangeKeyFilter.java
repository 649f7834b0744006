package dev.tenon.vector;

/** Passes whatever lies between the least key and the greatest. */
public record RangeKeyFilter(LongRange range) implements KeyFilter {
    @Override
    public void add(Vector keys) {
        // The range has them already.
    }

    @Override
    public int[] test(Vector rows, Scratch scratch) {
        long[] values = ((LongVector) rows).values();
        int[] passes = scratch.ints(rows.size());
        long min = range.min();
        long max = range.max();
        for (int row = 0; row < rows.size(); row++) {
            passes[row] = values[row] >= min && values[row] <= max ? 1 : 0;
        }
        return passes;
    }

    @Override
    public String kind() {
        return "min/max";
    }

    @Override
    public boolean mayHaveKeyWithin(Vector bounds) {
        return !range.within((LongVector) bounds).isEmpty();
    }
}
