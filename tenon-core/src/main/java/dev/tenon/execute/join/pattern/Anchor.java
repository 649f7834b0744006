package dev.tenon.execute.join.pattern;

/** Where in a text a literal must occur. */
enum Anchor {
    START(1),
    END(2),
    WHOLE(3),
    ANYWHERE(4);

    /** Gives each anchor a root of its own in a {@link LiteralTrie}. */
    final int seed;

    Anchor(int seed) {
        this.seed = seed;
    }
}
