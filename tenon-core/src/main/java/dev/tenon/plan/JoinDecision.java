package dev.tenon.plan;

import java.io.Serializable;
import java.util.List;

/** Why the optimizer planned a join as it did, and what it turned down.
 *
 * @param sidesByCost whether nothing but estimates decided which side is the build side
 */
public record JoinDecision(String reason, double cost, List<Rival> rejected, boolean sidesByCost)
        implements Serializable {
    public record Rival(String description, double cost) implements Serializable {}
}
