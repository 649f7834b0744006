package dev.tenon.setting;

/** The values of {@code join_distribution}. */
public enum JoinDistributionSetting {
    AUTO,
    BROADCAST,
    SHUFFLE,
    BUCKET_SHUFFLE,
    COLOCATE
}
