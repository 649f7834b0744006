package dev.tenon.vector;

/** A min/max filter: passes every value from the smallest key to the largest, as far as their {@linkplain Keys#abbreviated abbreviations} tell. */
public record RangeKeyFilter(LongRange range) implements KeyFilter {
    @Override
    public void add(Vector keys) {
        // The range was computed from the keys already.
    }

    @Override
    public int selectValues(Vector rows, int[] selected, Scratch scratch) {
        long[] values = Keys.abbreviated(rows, scratch).values();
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
        return !range.within(Keys.abbreviated(bounds, Scratch.HEAP)).isEmpty();
    }
}
