package dev.tenon.plan;

import dev.tenon.setting.JoinDistributionSetting;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.Locale;

/** How the rows of a join's two sides come together. */
public enum JoinDistribution {
    /** All of both are in one place. */
    NONE,
    /** Every node gets all of the build side. */
    BROADCAST,
    /** Both go where the hash of their keys says, unless they are there already. */
    SHUFFLE,
    /** One goes to the buckets in which the other is stored. */
    BUCKET_SHUFFLE,
    /** Both are stored in like buckets, and the join runs once for each. */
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
