package dev.tenon.plan;

import java.io.Serializable;
import java.util.List;

/** Why the optimizer planned a join as it did, and what it turned down. */
public record Choice(String reason, double cost, List<Rival> rejected) implements Serializable {
    public record Rival(String description, double cost) implements Serializable {}
}
