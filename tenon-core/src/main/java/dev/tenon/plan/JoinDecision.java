package dev.tenon.plan;

import java.io.Serializable;
import java.util.List;

/**
 * Why the optimizer planned a join as it did, and the alternatives that it rejected.
 *
 * @param sidesByCost whether the build side was chosen by estimates alone
 */
public record JoinDecision(String reason, double cost, List<Alternative> rejected, boolean sidesByCost)
        implements Serializable {
    public record Alternative(String description, double cost) implements Serializable {}
}
