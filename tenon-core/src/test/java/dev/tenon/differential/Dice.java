package dev.tenon.differential;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded choices. The same seed gives the same choices on every JDK. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        // Random's first draws from neighbouring seeds are alike, so the seed is scrambled first.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    /** Both bounds are included. */
    int between(int low, int high) {
        return low + random.nextInt(high - low + 1);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Picks among the alternatives of {@code "a|b|c"}; repeat one to favour it. */
    String oneOf(String alternatives) {
        return pick(List.of(alternatives.split("\\|", -1)));
    }

    <T> List<T> several(int low, int high, Supplier<T> supplier) {
        return Stream.generate(supplier).limit(between(low, high)).toList();
    }
}
