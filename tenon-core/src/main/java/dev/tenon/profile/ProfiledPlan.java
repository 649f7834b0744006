package dev.tenon.profile;

import dev.tenon.plan.physical.PhysicalPlan;

/** An executed plan and the counters of its nodes. On a cluster the plan is adaptive, so it may differ from the one submitted. */
public record ProfiledPlan(PhysicalPlan plan, QueryProfile counters) {}
