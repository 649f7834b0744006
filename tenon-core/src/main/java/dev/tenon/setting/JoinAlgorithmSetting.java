package dev.tenon.setting;

/** The values of {@code join_algorithm}. */
public enum JoinAlgorithmSetting {
    AUTO,
    HASH,
    GRACE_HASH,
    SORT_MERGE,
    NESTED_LOOP,
    BLOCK_NESTED_LOOP,
    INDEX_NESTED_LOOP,
    MULTIWAY
}
