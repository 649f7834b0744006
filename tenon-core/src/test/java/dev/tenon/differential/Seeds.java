package dev.tenon.differential;

import java.util.List;
import java.util.stream.LongStream;

/** The seeds of a run: {@code -Dseeds} of them, from {@code -Dseed} on. A seed given alone is the only one. */
final class Seeds {
    private Seeds() {}

    static List<Long> fromProperties(int defaultCount) {
        long first = Long.getLong("seed", 0);
        int count = Integer.getInteger("seeds", System.getProperty("seed") == null ? defaultCount : 1);
        return LongStream.range(first, first + count).boxed().toList();
    }
}
