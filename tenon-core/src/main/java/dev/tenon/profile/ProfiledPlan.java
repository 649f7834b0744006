package dev.tenon.profile;

import dev.tenon.plan.physical.PhysicalPlan;

/** An executed plan and the counters of its nodes. It differs from the one submitted if it was re-planned or distributed. */
public record ProfiledPlan(PhysicalPlan plan, QueryProfile counters) {}
