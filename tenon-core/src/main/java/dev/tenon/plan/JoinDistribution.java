package dev.tenon.plan;

import dev.tenon.setting.JoinDistributionSetting;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.Locale;

/** How matching rows of a join's two sides are brought to the same task. */
public enum JoinDistribution {
    /** Both sides are on one machine, or in one task. */
    NONE,
    /** Every node gets all of the build side. */
    BROADCAST,
    /** Both sides are hash-partitioned on their keys, unless they already are. */
    SHUFFLE,
    /** One side is shuffled to the buckets in which the other is stored. */
    BUCKET_SHUFFLE,
    /** Both sides are bucketed alike, and the join runs once for each bucket. */
    COLOCATE;

    /** The one that {@code join_distribution} asks for, or NONE. */
    public static JoinDistribution forcedBy(Settings settings) {
        JoinDistributionSetting forced = settings.get(Setting.JOIN_DISTRIBUTION);
        return forced == JoinDistributionSetting.AUTO ? NONE : valueOf(forced.name());
    }

    /** As in "bucket shuffle". */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
