package dev.tenon.profile;

import dev.tenon.plan.physical.PhysicalPlan;

/** A plan as it ran, which on a cluster is decided along the way, and the counters of its nodes. */
public record ProfiledPlan(PhysicalPlan plan, QueryProfile counters) {}
