package dev.tenon.testing;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Sizes the tests that try many seeds, settings or fault points. {@code mvn verify} runs a sample of each sweep, and
 * {@code -Pfull} all of it.
 */
public final class Sweep {
    public static final boolean FULL = Boolean.getBoolean("full");

    private Sweep() {}

    public static int size(int sample, int full) {
        return FULL ? full : sample;
    }

    /** Every {@code stride}-th case from {@code offset} on and at least one, or in a full run all cases. */
    public static <T> List<T> sample(List<T> cases, int stride, int offset) {
        int step = Math.min(stride, cases.size());
        return IntStream.range(0, cases.size())
                .filter(index -> FULL || Math.floorMod(index - offset, step) == 0)
                .mapToObj(cases::get)
                .toList();
    }
}
