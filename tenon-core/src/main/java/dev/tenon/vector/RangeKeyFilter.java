package dev.tenon.vector;

/** Passes whatever lies between the least key and the greatest. */
public record RangeKeyFilter(LongRange range) implements KeyFilter {
    @Override
    public void add(Vector keys) {
        // The range has them already.
    }

    @Override
    public int selectValues(Vector rows, int[] selected, Scratch scratch) {
        long[] values = ((LongVector) rows).values();
        long min = range.min();
        long max = range.max();
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            selected[count] = row;
            count += values[row] >= min && values[row] <= max ? 1 : 0;
        }
        return count;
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
