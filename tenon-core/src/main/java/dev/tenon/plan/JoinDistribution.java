package dev.tenon.plan;

/** How the rows of a join's two sides come together. */
public enum JoinDistribution {
    /** All of both are in one place. */
    NONE,
    BROADCAST,
    SHUFFLE,
    BUCKET_SHUFFLE,
    /** Both are stored in like buckets, and the join runs once for each. */
    COLOCATE
}
