package dev.tenon.plan;

import dev.tenon.sql.tree.Hint;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join's distribution, with the reasons that EXPLAIN shows for it.
 *
 * @param reason why the join is not colocated, where a user might expect it to be; otherwise empty
 * @param notes why it has this distribution, and not another that was asked for
 * @param hints the hints on this join that ask for a distribution or declare skew
 */
public record Placement(JoinDistribution distribution, String reason, List<String> notes, List<DistributionHint> hints)
        implements Serializable {
    public static final Placement NONE = withHints(List.of());

    /**
     * A distribution hint on one side of the join. With {@code skew} it asks for no distribution, but declares that
     * side's hot keys.
     */
    public record DistributionHint(
            Hint written,
            JoinDistribution distribution,
            boolean namesBuildSide,
            @Nullable Skew skew) implements Serializable {
        public DistributionHint mirrored() {
            return new DistributionHint(written, distribution, !namesBuildSide, skew);
        }
    }

    /** The hot keys that a hint lists, as text, each with one value per column. The list may be empty. */
    public record Skew(List<String> columns, List<List<String>> keys) implements Serializable {}

    public static Placement withHints(List<DistributionHint> hints) {
        return new Placement(JoinDistribution.NONE, "", List.of(), hints);
    }

    public Placement as(JoinDistribution other, List<String> why) {
        return new Placement(other, other == JoinDistribution.COLOCATE ? "" : reason, why, hints);
    }
}
