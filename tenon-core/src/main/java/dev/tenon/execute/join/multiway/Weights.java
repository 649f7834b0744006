package dev.tenon.execute.join.multiway;

/** Arithmetic on numbers of rows, which saturates: a count that overflows stays {@link #TOO_MANY}. */
final class Weights {
    static final long TOO_MANY = Long.MAX_VALUE;

    private Weights() {}

    static long add(long one, long other) {
        long sum = one + other;
        return sum < 0 ? TOO_MANY : sum;
    }

    static long multiply(long one, long other) {
        long product = one * other;
        return Math.multiplyHigh(one, other) != 0 || product < 0 ? TOO_MANY : product;
    }
}
