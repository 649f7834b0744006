package dev.tenon.plan;

import dev.tenon.sql.Hint;
import java.io.Serializable;
import java.util.List;

/**
 * A join's distribution.
 *
 * @param reason why it is not colocated, where that may be expected; or else empty
 * @param wishes the hints that ask for one
 */
public record Placement(JoinDistribution distribution, String reason, List<Wish> wishes) implements Serializable {
    public static final Placement NONE = wishing(List.of());

    public record Wish(Hint written, JoinDistribution distribution, boolean namesBuildSide) implements Serializable {}

    public static Placement wishing(List<Wish> wishes) {
        return new Placement(JoinDistribution.NONE, "", wishes);
    }
}
