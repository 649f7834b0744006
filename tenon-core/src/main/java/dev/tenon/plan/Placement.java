package dev.tenon.plan;

import dev.tenon.sql.tree.Hint;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join's distribution.
 *
 * @param reason why it is not colocated, where that may be expected; or else empty
 * @param notes why it has this distribution, and not another that was asked for
 * @param wishes the hints that ask for one, or that tell of skew
 */
public record Placement(JoinDistribution distribution, String reason, List<String> notes, List<Wish> wishes)
        implements Serializable {
    public static final Placement NONE = wishing(List.of());

    /** A wish with {@code skew} asks for no distribution, but says that the named side has hot keys. */
    public record Wish(
            Hint written,
            JoinDistribution distribution,
            boolean namesBuildSide,
            @Nullable Skew skew) implements Serializable {
        public Wish mirrored() {
            return new Wish(written, distribution, !namesBuildSide, skew);
        }
    }

    /** The hot keys that a hint lists, as typed: a value for each of the columns. There may be none. */
    public record Skew(List<String> columns, List<List<String>> keys) implements Serializable {}

    public static Placement wishing(List<Wish> wishes) {
        return new Placement(JoinDistribution.NONE, "", List.of(), wishes);
    }

    public Placement as(JoinDistribution other, List<String> why) {
        return new Placement(other, other == JoinDistribution.COLOCATE ? "" : reason, why, wishes);
    }
}
