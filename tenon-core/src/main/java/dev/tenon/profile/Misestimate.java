package dev.tenon.profile;

import dev.tenon.plan.physical.PhysicalPlan;

/**
 * A node whose rows were so far from its estimate that the rest of the query was planned again.
 *
 * @param rows how many it had output
 * @param unfilteredRows how many it would have output in all, and without the runtime filters that came from outside it
 * @param progress the fraction of its input that it had read: less than 1 if it was abandoned
 */
public record Misestimate(PhysicalPlan node, long rows, double unfilteredRows, double progress) {}
