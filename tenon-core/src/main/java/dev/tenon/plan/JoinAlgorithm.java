package dev.tenon.plan;

import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.Locale;
import java.util.Optional;

/** How a join finds its candidate pairs. */
public enum JoinAlgorithm {
    /** Looks up each probe row's keys in a table of the build rows, and turns into a grace hash join if they do not fit. */
    HASH,
    /** Partitions both sides by the hash of their keys, to disk, and joins the partitions one by one. */
    GRACE_HASH,
    /** Sorts both sides by their keys and merges them. None of its keys is null-aware. */
    SORT_MERGE,
    /** Scans the build side once for each probe row. It has no keys. */
    NESTED_LOOP,
    /** Scans the build side once for each block of probe rows. It has no keys. */
    BLOCK_NESTED_LOOP,
    /** For each batch of probe rows, finds build rows through an index, and joins those as a hash or range join would. */
    INDEX_NESTED_LOOP,
    /** Searches the sorted build rows for those that satisfy one or two inequalities. It has no keys. */
    RANGE,
    /**
     * Finds the nearest build row that has equal keys and satisfies the one inequality. Inner or left. Its residual must
     * fail for every farther row if it fails for the nearest, as the other end of a band does.
     */
    ASOF;

    /** The algorithm that {@code join_algorithm} forces on binary joins; empty if it leaves that choice to cost. */
    public static Optional<JoinAlgorithm> forcedBy(Settings settings) {
        JoinAlgorithmSetting forced = settings.get(Setting.JOIN_ALGORITHM);
        return forced == JoinAlgorithmSetting.AUTO || forced == JoinAlgorithmSetting.MULTIWAY
                ? Optional.empty()
                : Optional.of(valueOf(forced.name()));
    }

    public boolean isNestedLoop() {
        return this == NESTED_LOOP || this == BLOCK_NESTED_LOOP;
    }

    /** As in "sort merge". */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** Whether the probe side streams, without being materialized, when the build side fits in memory. */
    public boolean streams() {
        return this == HASH || this == RANGE || isNestedLoop();
    }
}
