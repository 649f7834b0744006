package dev.tenon.profile;

import java.io.Serializable;

/**
 * The counters of one runtime filter at one scan.
 *
 * @param kinds the kinds of filter that were built, such as {@code bloom + min_max}
 * @param bypassed the rows that it did not test, because it was switched off for rejecting too few
 */
public record FilterProfile(String kinds, long splitsSkipped, long tested, long rejected, long bypassed)
        implements Serializable {
    FilterProfile plus(FilterProfile other) {
        return new FilterProfile(
                kinds.isEmpty() ? other.kinds : kinds,
                splitsSkipped + other.splitsSkipped,
                tested + other.tested,
                rejected + other.rejected,
                bypassed + other.bypassed);
    }
}
