package dev.tenon.plan;

/** How a join finds its candidate pairs. */
public enum JoinAlgorithm {
    /** Looks up each probe row's keys in a table of the build rows. */
    HASH,
    /** Pairs every probe row with every build row. It has no keys. */
    BLOCK_NESTED_LOOP
}
