package dev.tenon.profile;

import java.io.Serializable;

/**
 * What one runtime filter did at one scan.
 *
 * @param kinds what it was made as
 * @param rested the rows that it did not test, having rejected too few of those before
 */
public record FilterProfile(String kinds, long splitsSkipped, long tested, long rejected, long rested)
        implements Serializable {
    FilterProfile plus(FilterProfile other) {
        return new FilterProfile(
                kinds.isEmpty() ? other.kinds : kinds,
                splitsSkipped + other.splitsSkipped,
                tested + other.tested,
                rejected + other.rejected,
                rested + other.rested);
    }
}
