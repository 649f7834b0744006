package dev.tenon.setting;

/** The values of {@code join_algorithm}. */
public enum JoinAlgorithmSetting {
    AUTO,
    HASH,
    BLOCK_NESTED_LOOP
}
